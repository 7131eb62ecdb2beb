import { lazyBy } from "../model/lazy.ts";
import { unlessGitRefuses } from "../store/git.ts";
import type { Project } from "../store/project.ts";
import { parseChanges } from "./git-state.ts";
import { keptGit } from "./private-git.ts";
import { splitFields } from "./raw-paths.ts";
import type { Known, RawPath, Version } from "./state.ts";

/** Commits' files and submodules. Each answer is undefined, or empty, when the commit is gone. */
export interface Trees {
  whole(commit: string): Map<RawPath, Version> | undefined;
  fileIn(commit: string, path: RawPath): Known;
  /** No commit counts as an empty one. */
  changedBetween(a: string | undefined, b: string | undefined): RawPath[];
}

function readWhole(project: Project, commit: string): Map<RawPath, Version> {
  const tree = new Map<RawPath, Version>();
  for (const line of splitFields(keptGit(project, ["ls-tree", "-r", "-z", "--full-tree", commit]))) {
    const tab = line.indexOf("\t");
    const mode = Number.parseInt(line, 8);
    tree.set(line.slice(tab + 1), { oid: line.slice(line.lastIndexOf(" ", tab) + 1, tab), mode });
  }
  return tree;
}

function readChanges(project: Project, from: string, to: string): Map<RawPath, Version | null> {
  const changes = parseChanges(keptGit(project, ["diff-tree", "-r", "--raw", "-z", "--no-renames", from, to, "--"]));
  return new Map(changes.map(({ path, to }) => [path, to.mode ? to : null]));
}

/** A week's checkpoints can span hundreds of commits, so one tree is read whole and the others as changes to it. */
export function openTrees(project: Project): Trees {
  const whole = lazyBy((commit) => unlessGitRefuses(() => readWhole(project, commit)));
  let anchor: string | undefined;
  const fromAnchor = lazyBy((commit) => {
    if (anchor) return unlessGitRefuses(() => readChanges(project, anchor ?? commit, commit));
    if (!whole(commit)) return undefined;
    anchor = commit;
    return new Map<RawPath, Version | null>();
  });
  return {
    whole,
    fileIn(commit, path) {
      const changes = fromAnchor(commit);
      if (!changes || changes.has(path)) return changes?.get(path);
      return whole(anchor ?? commit)?.get(path) ?? null;
    },
    changedBetween(a, b) {
      if (a === b) return [];
      const changes = a && b ? unlessGitRefuses(() => readChanges(project, a, b)) : whole(a ?? b ?? "");
      return [...(changes?.keys() ?? [])];
    },
  };
}
