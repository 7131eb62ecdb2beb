import { pushTargets, readGit } from "../../shell/git.ts";
import { matchesWildcard } from "../../shell/wildcard.ts";
import { pathWithin } from "../../store/paths.ts";
import type { Act, Keys, Situation } from "../kind.ts";
import { matchesPath } from "./file.ts";

function namesAny(patterns: readonly string[], names: readonly (string | undefined)[]): boolean {
  return names.some((name) => name !== undefined && patterns.some((pattern) => matchesWildcard(pattern, name)));
}

function isOnBranch(patterns: readonly string[], act: Act, { branch, root }: Situation): boolean {
  const git = act.kind !== "file" && act.command ? readGit(act.command) : undefined;
  const current = act.branch ?? branch(git?.folder ?? root);
  if (git?.subcommand !== "push") return namesAny(patterns, [current]);
  const pushed = pushTargets(git, current).map((target) => target.branch);
  return git.options.has("--all", "--branches", "--mirror") || namesAny(patterns, pushed);
}

function placeOf(act: Act, root: string): string {
  return act.kind === "file" ? act.path : (pathWithin(root, act.command?.cwd ?? root) ?? "");
}

/** Keys that a check of any kind may have. They say where it holds, and for whom. */
export const SCOPE_KEYS = {
  actor: {
    type: "actor",
    about: "Only when this kind of agent acts.",
    matches: (actor, _, situation) => actor === situation.actor,
  },
  worktree: {
    type: "texts",
    about: "Only in worktrees with this folder name, or in the `main` or a `linked` one.",
    matches: (names, _, { worktree }) => namesAny(names, worktree),
  },
  folder: {
    type: "globs",
    about: "Only in or below these folders.",
    matches: (globs, act, { root }) => matchesPath(globs, placeOf(act, root)),
  },
  branch: {
    type: "texts",
    about: "Only on these branches. For `git push`, the branch pushed to.",
    matches: isOnBranch,
  },
} satisfies Keys<Act>;
