import { basename, dirname, join } from "node:path";
import type { Situation } from "../../checks/rule.ts";
import { hookSettingsFiles } from "../../hosts/hook-files.ts";
import { UNKNOWN } from "../../model/command.ts";
import type { Agent } from "../../model/event.ts";
import type { Finding, Loss } from "../../model/finding.ts";
import type { Entry } from "../../model/journal.ts";
import { lazy, lazyBy } from "../../model/lazy.ts";
import type { Workspace } from "../../session/workspace.ts";
import { TIME_LIMIT } from "../../shell/analyse.ts";
import { type Change, type Checkout, openCheckout } from "../../store/checkout.ts";
import { statOf } from "../../store/files.ts";
import { readJournal, sessionFile } from "../../store/journal.ts";
import { isWithin, pathWithin, realPath } from "../../store/paths.ts";
import { currentBranch, findRepository } from "../../store/project.ts";
import { RUNTIME_ROOT } from "../../store/runtime.ts";

/** Everything that the guard knows besides the call. */
export interface GuardContext {
  root: string;
  home: string;
  tempFolders(): string[];
  /** Ingrained's state and config, and the hosts' hook settings. */
  ownPaths(): string[];
  checkout: Checkout;
  /** The session's latest journal entries. Read only when something would be lost. */
  history(): Entry[];
}

export type Covers = (path: string, change?: Change) => boolean;

/** The weighing of one command line. Earlier commands in it change what later ones would lose. */
export interface Weighing extends GuardContext {
  findings: Finding[];
  losses: Loss[];
  /** Each says whether an earlier commit, stash or copy has put a change somewhere safe. */
  secured: { by: "commit" | "stash" | "copy"; covers: Covers }[];
  /** What earlier commands have staged. */
  staged: Covers[];
  /** Destination to source, for files that earlier commands moved. */
  moved: Map<string, string>;
  /** For each file that earlier commands wrote, the files that they named. */
  made: Map<string, string[]>;
  /** By repository: the branch that earlier commands checked out. */
  switchedTo: Map<string, string>;
  /** Branches whose commits earlier commands gave another holder: by merging, pushing, tagging or branching. */
  keptTips: { tip: string; by: string }[];
  goneRefs: string[];
  /** The last thing that earlier commands did with the stash. */
  stash?: "push" | "apply";
}

export function startWeighing(context: GuardContext): Weighing {
  return {
    ...context,
    findings: [],
    losses: [],
    secured: [],
    staged: [],
    moved: new Map(),
    made: new Map(),
    switchedTo: new Map(),
    keptTips: [],
    goneRefs: [],
  };
}

/** From the project's root or the home folder, as the user would write it. */
export function shownPath(path: string, { root, home }: GuardContext): string {
  const inHome = pathWithin(home, path);
  return (pathWithin(root, path) || (inHome === undefined ? path : `~/${inHome}`)).replaceAll(UNKNOWN, "…");
}

/** A file that a call would change. Absolute. */
export interface Touch {
  path: string;
  op: "edit" | "create" | "delete";
  /** The text written, where it is known. */
  text?: string;
  /** An editing tool gives the whole content. */
  replaces?: boolean;
}

export interface Assessment {
  findings: Finding[];
  /** What to checkpoint first, whatever the verdict. */
  losses: Loss[];
  touches: Touch[];
}

/** `vital` is the root, a home folder, a drive or a folder that the system needs. */
export type Zone = "project" | "temp" | "outside" | "vital" | "disk" | "stream";

/** Block devices and the like, where one write can wipe a file system. */
const DISK =
  /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|nbd|mem$|kmem$|vg)|^\/proc\/sysrq-trigger|PhysicalDrive/i;
/** A drive, as Windows, WSL or Git Bash writes it, then at most a system folder or a home folder. */
const VITAL =
  /^(?:\/(?:mnt\/)?[a-z](?=\/|$)|[a-z]:)?(?:\/(?:bin|boot|dev|etc|lib\w*|opt|proc|root|s?bin|srv|sys|usr(?:\/(?:s?bin|lib\w*|local|share))?|var(?:\/lib)?|private(?:\/etc|\/var)?|mnt|media|System|Library|Applications|Volumes|Windows(?:\/System32)?|Program Files|(?:home|Users)(?:\/[^/]+)?))?\/?$/i;

function isVital(path: string): boolean {
  return VITAL.test(path.replaceAll("\\", "/"));
}

/** The innermost of project, home and temp folder decides, since each may lie inside another. */
export function zoneOf(path: string, { root, home, tempFolders }: GuardContext): Zone {
  if (DISK.test(path)) return "disk";
  const holds = (folder: string) => Boolean(pathWithin(folder, path));
  // A project that is the home folder, or above it, has no inside to speak of.
  const isProject = !isWithin(root, home) && !tempFolders().includes(root);
  if (isWithin(path, home)) return "vital";
  const inProject = isProject && isWithin(root, path);
  const temp = tempFolders().findLast(holds);
  const isInnermost = (folder: string) =>
    !(inProject && isWithin(folder, root)) && !(holds(home) && isWithin(folder, home));
  if (temp && isInnermost(temp) && !(isProject && isWithin(path, root))) return "temp";
  if (inProject) return "project";
  if (path.startsWith("/dev/") || dirname(path).startsWith("/proc")) return "stream";
  return isVital(path) ? "vital" : "outside";
}

const HISTORY_BYTES = 512 * 1024;

export function situationOf({ project }: Workspace, agent?: Agent): Situation {
  return {
    root: project.root,
    branch: lazyBy((folder) => currentBranch(findRepository(folder))),
    worktree: [basename(project.root), project.worktree === "main" ? "main" : "linked"],
    actor: agent ? "subagent" : "main",
  };
}

function recentEntries({ project, newerFormat }: Workspace, session: string): Entry[] {
  const size = newerFormat ? undefined : statOf(sessionFile(project, session, "jsonl"))?.size;
  return size ? readJournal(project, session, Math.max(0, size - HISTORY_BYTES)).records : [];
}

/** A variable counts only if it looks like a temp folder: all that lies below one may be deleted unasked. */
function tempFoldersIn({ TMPDIR = "", TEMP = "", TMP = "" }: Workspace["env"]): string[] {
  const usual = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/folders", "/var/folders", "/dev/shm"];
  const named = [TMPDIR, TEMP, TMP].filter((folder) => /te?mp|^\/var\/folders/i.test(folder));
  return [...new Set([...usual, ...named.map((folder) => realPath(folder))])];
}

/** The lists are made on demand, since a command that touches no file needs neither. */
export function guardContextOf(workspace: Workspace, session: string | undefined): GuardContext {
  const { project, env } = workspace;
  const { root, home, personal, team, user } = project;
  // A checkout of Ingrained itself may be the project.
  const runtime = isWithin(root, RUNTIME_ROOT) ? [] : [join(RUNTIME_ROOT, "dist")];
  const ownPaths = lazy(() => [personal, team, user, ...runtime, ...hookSettingsFiles(root, home, env).map(realPath)]);
  return {
    root,
    home,
    tempFolders: lazy(() => tempFoldersIn(env)),
    ownPaths,
    checkout: openCheckout(TIME_LIMIT),
    history: lazy(() => (session ? recentEntries(workspace, session) : [])),
  };
}
