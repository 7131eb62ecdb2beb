import { join } from "node:path";
import type { HostHome } from "../../hosts/settings.ts";
import type { Host } from "../../model/event.ts";
import { FileProblem, UserError } from "../../model/problem.ts";
import { SECOND } from "../../model/time.ts";
import { readJson, writePrivate } from "../../store/files.ts";
import { withLock } from "../../store/lock.ts";
import { removeDrafts } from "../../store/owner.ts";
import type { Project } from "../../store/project.ts";
import type { Found } from "./part.ts";

/** Projects share the ledger, the runtime and the hosts' user-level files. */
export function withInstallLock<T>({ user }: Project, work: () => T): Promise<T> {
  return withLock(join(user, "install.lock"), 30 * SECOND, () => {
    removeDrafts(user);
    return work();
  });
}

export type Scope = "project" | "team" | "user";

/** One host, set up in one way. All that it puts into files follows from these fields. */
export interface Install extends HostHome {
  scope: Scope;
  host: Host;
  /** The project's personal state, which all its worktrees have in common. Absent for `user`. */
  personal?: string;
  /** The main checkout; for `team`, the worktree that holds the files. */
  root?: string;
  /** Set when the host's personal file in the project is used. Otherwise its user-level one is shared. */
  local?: boolean;
}

/** All that `init` has done for this user. Projects share files, and the last to leave takes them out. */
export interface Ledger {
  installs: Install[];
  found: Record<string, Found>;
}

export const ledgerFile = ({ user }: Project) => join(user, "installs.json");

export function readLedger(project: Project): Ledger {
  try {
    return readJson<Ledger>(ledgerFile(project)) ?? { installs: [], found: {} };
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    throw new UserError(error.message, "Delete it, then run `ingrained init` again in each project.");
  }
}

export function writeLedger(project: Project, ledger: Ledger): void {
  writePrivate(ledgerFile(project), `${JSON.stringify(ledger, null, 2)}\n`, { flush: true });
}
