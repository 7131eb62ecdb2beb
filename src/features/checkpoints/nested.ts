/** Submodules and other repositories inside the worktree. Their work goes into the outer checkpoints, which outlive them. */
import { join } from "node:path";
import { lazyBy } from "../../model/lazy.ts";
import { statOf } from "../../store/files.ts";
import { submodulesOf } from "../../store/git.ts";
import { findRepository, type Project } from "../../store/project.ts";
import { fingerprint } from "../../text/plain.ts";
import { childOf, parentOf, shown, staysInWorktree, toRaw } from "./disk.ts";
import type { RawPath } from "./state.ts";

/** The repository at `folder`, with the outer project's store. Undefined for a worktree of the same clone, which has its own line. */
export function nestedProject(project: Project, folder: RawPath): Project | undefined {
  const root = join(project.root, shown(folder));
  const repository = findRepository(root);
  if (repository?.root !== root || repository.commonDir === project.repository?.commonDir) return undefined;
  return { ...project, root, repository, worktree: join(project.worktree, fingerprint(folder)) };
}

/** The repositories that git lists as neither changed nor untracked: the declared submodules, and those around the `named` paths. */
export function trackedRepositories({ root }: Project, named: readonly RawPath[]): RawPath[] {
  const outermost: (path: RawPath) => RawPath[] = lazyBy((path) => {
    if (!staysInWorktree(path)) return [];
    const outer = outermost(parentOf(path));
    return outer.length || !statOf(join(root, shown(childOf(path, ".git")))) ? outer : [path];
  });
  return [...submodulesOf(root).map(toRaw), ...named].flatMap(outermost);
}

/** The `.git` of a nested repository that a path is or lies in. */
export function gitFolderOf(path: RawPath): RawPath | undefined {
  return path.match(/^.+?\/\.git(?=\/|$)/s)?.[0];
}
