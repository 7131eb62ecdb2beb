/** A removed worktree's checkpoints outlive it, and undo adds it again. */
import { statOf } from "../store/files.ts";
import { askGit, git } from "../store/git.ts";
import type { Project } from "../store/project.ts";
import { requireState } from "./contents.ts";
import { newestCheckpoint, worktreesWithLines } from "./lines.ts";
import { isCheckedOut } from "./lost-refs.ts";
import { emptyPlan, type Plan } from "./plan.ts";
import { PATIENT } from "./private-git.ts";
import { staysInWorktree } from "./raw-paths.ts";
import type { Reader } from "./reader.ts";
import { returnCommit } from "./restore-git.ts";
import type { Checkpoint } from "./state.ts";

/** The last checkpoint of the worktree that an agent's call removed most recently. */
export function lastOfRemovedWorktree(project: Project): Checkpoint | undefined {
  const others = worktreesWithLines(project).filter((worktree) => worktree !== project.worktree && worktree !== "main");
  return others
    .flatMap((worktree) => newestCheckpoint(project, worktree) ?? [])
    .filter(({ trigger, root, removes }) => trigger === "command" && removes && !statOf(root))
    .sort((a, b) => b.at - a.at)[0];
}

export function planWorktree(reader: Reader, checkpoint: Checkpoint, inScope: (path: string) => boolean): Plan {
  const { head = "", branch, files, folders, staged, skipped } = requireState(reader.project, checkpoint);
  const isTaken = ([path]: [string, unknown]) => staysInWorktree(path) && inScope(path);
  return {
    ...emptyPlan(reader),
    checkpoint,
    worktree: { root: checkpoint.root, head, branch },
    files: files.filter(isTaken).map(([path, to]) => ({ path, from: null, to })),
    folders: folders.filter(isTaken),
    index: staged.filter(isTaken),
    withheld: skipped.map(({ path, reason }) => ({ path, kind: "no copy", detail: reason, checkpoint })),
  };
}

/** On its branch, unless that has moved on or is in use. Then on a branch of its own. */
export function addWorktree(project: Project, { root, head, branch }: NonNullable<Plan["worktree"]>): void {
  returnCommit(project, head);
  const tip = branch && askGit(project.root, ["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`]);
  const isFree = branch && tip === head && !isCheckedOut(project, branch);
  const name = tip ? `recovered-${head.slice(0, 7)}-${branch}` : branch;
  const place = isFree ? [root, branch] : [...(name ? ["-b", name] : ["--detach"]), root, head];
  // Forced, since git may still list the worktree that is gone.
  git(project.root, ["worktree", "add", "--quiet", "--force", ...place], PATIENT);
}
