import { join } from "node:path";
import type { SimpleCommand } from "../../model/command.ts";
import { isWithin, pathWithin } from "../../store/paths.ts";
import { shownPath, type Weighing } from "../context.ts";
import { ownWork } from "../own-work.ts";
import { ask } from "../report.ts";
import type { Selection } from "./selection.ts";

/** One of each kind of file that a repository cannot do without. */
const GIT_INNARDS = [
  "HEAD",
  "index",
  "config",
  "refs/heads/main",
  "reftable/tables.list",
  "objects/00/0000",
  "objects/pack/pack-0.pack",
  "objects/pack/pack-0.idx",
];
/** What people delete inside .git to get a stuck repository going again. */
const GIT_LEFTOVERS =
  /\.lock$|^(?:hooks|info|rebase-\w+|rr-cache|sequencer|gc\.log|\w+_(?:HEAD|MSG|EDITMSG))(?:\/|$)|^(?!objects|refs|reftable|logs|modules|worktrees|lfs|HEAD|index|config|packed-refs)./;

function takesHistory({ path, takes }: Selection, root: string, recursive: boolean): boolean {
  const gitFolder = join(root, ".git");
  const inside = pathWithin(gitFolder, path);
  if (takes)
    return GIT_INNARDS.map((name) => join(gitFolder, name)).some(
      (file) => isWithin(path, file) && takes(file, recursive),
    );
  return inside === undefined
    ? recursive && isWithin(path, gitFolder)
    : (recursive || inside !== "") && !GIT_LEFTOVERS.test(inside);
}

/** A linked worktree's .git is only a pointer. A clone inside the project can be cloned again, unless it holds something of its own. */
function isIrreplaceable(root: string, weighing: Weighing): boolean {
  const { checkout } = weighing;
  if (!checkout.stat(join(root, ".git"))?.isDirectory() || ownWork(weighing).made(join(root, ".git", "HEAD")))
    return false;
  return (
    root === weighing.root ||
    checkout.git(root, ["log", "-1", "--format=%h", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"]) !== ""
  );
}

export function weighHistory(
  root: string,
  selections: readonly Selection[],
  recursive: boolean,
  command: SimpleCommand,
  weighing: Weighing,
): void {
  if (!selections.some((selection) => takesHistory(selection, root, recursive)) || !isIrreplaceable(root, weighing))
    return;
  if (root !== weighing.root) weighing.losses.push({ root, paths: [], whole: true });
  const reason = `it would destroy the repository's own data in ${shownPath(join(root, ".git"), weighing)}, with every unpushed commit, stash and checkpoint`;
  ask(weighing, command, {
    rule: "git-folder",
    target: root,
    reason,
    advice: "Name only the files that should go",
  });
}
