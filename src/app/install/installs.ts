import { join, posix } from "node:path";
import { hostHome } from "../../hosts/settings.ts";
import type { Host } from "../../model/event.ts";
import { readRange, statOf } from "../../store/files.ts";
import { askGit, GitFailure } from "../../store/git.ts";
import { pathWithin, realPath } from "../../store/paths.ts";
import { type Environment, installRecordFile, type Project } from "../../store/project.ts";
import { mainCheckout, SETTINGS } from "./hosts.ts";
import type { Install, Scope } from "./ledger.ts";

/** False where writing the file would show in `git status`, or follow a link that came with the clone. */
function canStayPersonal(checkout: string, file: string): boolean {
  const folder = posix.dirname(file);
  const target = pathWithin(checkout, realPath(join(checkout, file)));
  if (target && target !== file) return false;
  const tracked = askGit(checkout, ["ls-files", "-z", "--", folder])?.split("\0");
  if (!tracked || tracked.includes(file) || tracked.includes(folder)) return false;
  if (realPath(join(checkout, folder)) !== join(checkout, folder)) return false;
  // A .gitignore that lets the file back in outranks .git/info/exclude.
  const rule = askGit(checkout, ["--no-literal-pathspecs", "check-ignore", "-vz", "--stdin"], { input: file });
  return !rule?.split("\0")[2]?.startsWith("!");
}

/** Without git there is no telling, and the host's user-level file is always safe. */
function isKnownToStayPersonal(checkout: string, file: string): boolean {
  try {
    return canStayPersonal(checkout, file);
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

export function describeInstall(project: Project, env: Environment, host: Host, scope: Scope): Install {
  const settings = SETTINGS[host];
  const base = { scope, host, ...hostHome(settings, project.home, env) };
  if (scope === "user") return base;
  const { personal, root } = project;
  if (scope === "team") return { ...base, personal, root };
  const checkout = mainCheckout(project);
  const local = Boolean(checkout && settings.localHooks && isKnownToStayPersonal(checkout, settings.localHooks));
  return { ...base, personal, root: checkout ?? root, local };
}

/** Whether `next` takes the place of `earlier`. One user may have several copies of a host, each in its own folder. */
export function replaces(next: Install, earlier: Install): boolean {
  const identity = ["scope", "host", "personal", next.scope === "team" ? "root" : "moved"] as const;
  return identity.every((field) => next[field] === earlier[field]);
}

/** The record holds the state folder's own path, which gives away a clone that was moved. */
export const recordOf = ({ personal }: Project) => `${JSON.stringify({ personal })}\n`;

export function isFromBeforeMove(project: Project, { personal }: Install): boolean {
  if (!personal || statOf(personal)) return false;
  return readRange(installRecordFile(project), 0).toString() === recordOf({ ...project, personal });
}
