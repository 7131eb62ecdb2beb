import type { SimpleCommand } from "../../model/command.ts";
import { listSome } from "../../model/text.ts";
import { pathWithin } from "../../store/paths.ts";
import type { Change } from "../checkout.ts";
import { shownPath, type Weighing } from "../context.ts";
import { type OwnWork, ownWork } from "../own-work.ts";
import { ask } from "../report.ts";
import type { Unsaved } from "./unsaved.ts";

export interface Threat {
  rule: string;
  verb: "delete" | "overwrite" | "discard";
  /** The repository that holds the files. */
  root: string | undefined;
  files: Unsaved[];
  /** The command names these files one by one, so the agent may take back its own edits to them. */
  targeted: boolean;
  /** Whether a folder goes as a whole. */
  removes?(folder: string): boolean;
  /** The agent's own work counts too, since it is all that the worktree was made for. */
  whoeverMadeIt?: boolean;
}

const MOST_NAMED = 20;
const MOST_COUNTED = 3;

function isAgents({ path, change }: Unsaved, { root, targeted, verb }: Threat, own: OwnWork): boolean {
  if (verb === "overwrite" && own.edited(path)) return true;
  if (change?.state !== "tracked") return own.made(path);
  return targeted && !change.staged && root !== undefined && own.alone(root, path);
}

/** " (+41 -3)" by each file's path in the repository. A binary file has no counts. */
function lineCounts(root: string, tracked: readonly Unsaved[], { checkout }: Weighing): Map<string, string> {
  const paths = tracked.slice(0, MOST_COUNTED).map(({ change }) => change?.path ?? "");
  const rows = checkout.gitLines(root, ["diff", "--numstat", "--no-renames", "--no-textconv", "HEAD", "--", ...paths]);
  const counts = new Map<string, string>();
  for (const row of rows) {
    const [added, removed, path = ""] = row.split("\t");
    if (Number(added) || Number(removed)) counts.set(path, ` (+${added} -${removed})`);
  }
  return counts;
}

/** "uncommitted changes in src/app.ts (+41 -3), and untracked notes.md" */
function describeUnsaved(root: string | undefined, files: readonly Unsaved[], weighing: Weighing): string {
  const inState = (state: Change["state"] | undefined) => files.filter(({ change }) => change?.state === state);
  const tracked = inState("tracked");
  const counts = root && tracked.length ? lineCounts(root, tracked, weighing) : undefined;
  const shown = ({ path, change }: Unsaved) => shownPath(path, weighing) + (counts?.get(change?.path ?? "") ?? "");
  const groups: [Unsaved[], (list: string) => string][] = [
    [tracked, (list) => `uncommitted changes in ${list}`],
    [inState("untracked"), (list) => `untracked ${list}`],
    [inState("ignored"), (list) => `${list}, which git ignores and cannot bring back`],
    [inState(undefined), (list) => `${list}, of which git has no copy`],
  ];
  return groups.flatMap(([list, phrase]) => (list.length ? phrase(listSome(list.map(shown))) : [])).join(", and ");
}

function adviceFor(files: readonly Unsaved[], git: string): string {
  if (files.some(({ change }) => !change || change.state === "ignored")) return "Copy it somewhere safe first";
  return files.some(({ change }) => change?.state === "untracked")
    ? `Keep it with \`${git} stash push -u\``
    : `Keep them with \`${git} stash push\``;
}

/** Records the loss, so that it is checkpointed, and asks unless all of it is the agent's own scratch work. */
export function reportLoss(weighing: Weighing, command: SimpleCommand, threat: Threat): void {
  const { rule, verb, root, files } = threat;
  if (!files.length) return;
  const base = root ?? weighing.root;
  weighing.losses.push({ root: base, paths: files.flatMap(({ path }) => pathWithin(base, path) ?? []) });
  for (const holder of new Set(threat.removes ? files.map(({ path }) => weighing.checkout.rootOf(path)) : []))
    if (holder && threat.removes?.(holder)) weighing.losses.push({ root: holder, paths: [], whole: true });
  const own = ownWork(weighing);
  const users = files.filter((file) => threat.whoeverMadeIt || !isAgents(file, threat, own));
  if (!users.length) return;
  const holder = weighing.checkout.rootOf(users[0]?.path ?? base) ?? base;
  const names = users.map(({ path }) => pathWithin(weighing.root, path) ?? path);
  ask(weighing, command, {
    rule,
    target: listSome(names, MOST_NAMED),
    reason: `it would ${verb} ${describeUnsaved(root, users, weighing)}`,
    advice: adviceFor(users, holder === weighing.root ? "git" : `git -C ${shownPath(holder, weighing)}`),
  });
}
