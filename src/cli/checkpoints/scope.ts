import { basename, dirname, join, relative, resolve } from "node:path";
import { readAllLines } from "../../checkpoints/lines.ts";
import { mayScanWhole } from "../../checkpoints/places.ts";
import { shown, toRaw } from "../../checkpoints/raw-paths.ts";
import type { RawPath } from "../../checkpoints/state.ts";
import { UserError } from "../../model/problem.ts";
import { openWorkspace, type Workspace } from "../../pipeline/workspace.ts";
import { pathWithin, realPath } from "../../store/paths.ts";
import { locateProject, type Project } from "../../store/project.ts";
import { currentWorkspace } from "../workspace.ts";

/**
 * The project around the current folder. Inside a submodule or nested repository whose own checkpoints are older, or lack
 * the id, it is the outer project, which holds that repository's work: `within` is then the inner one's folder.
 */
export async function checkpointWorkspace({
  id,
  dryRun,
}: {
  id?: string;
  dryRun?: boolean;
}): Promise<Workspace & { within?: string }> {
  const workspace = await currentWorkspace({ dryRun });
  const { project, env } = workspace;
  const newest = (each: Project) =>
    readAllLines(each).findLast((one) => one.id.startsWith(id?.toLowerCase() ?? ""))?.created ?? 0;
  let best = project;
  for (let inner = project; inner.repository && dirname(inner.root) !== inner.root; ) {
    inner = locateProject(dirname(inner.root), env);
    if (mayScanWhole(inner) && inner.personal !== project.personal && newest(inner) > newest(best)) best = inner;
  }
  if (best === project) return workspace;
  const outer = await openWorkspace(best, env, { dryRun });
  return outer.newerFormat ? workspace : { ...outer, within: id === undefined ? project.root : undefined };
}

/** As the user would type it in the current folder. */
export function typedPath({ root }: Project, path: RawPath): string {
  return relative(realPath(process.cwd()), join(root, shown(path)));
}

/** Paths as typed, from the current folder. The last step is not resolved, since a symlink is a file of its own. */
export function scopeOf({ root }: Project, typed: readonly string[]): RawPath[] {
  return typed.map((path) => {
    const full = resolve(path);
    const inside = pathWithin(root, full) ?? pathWithin(root, join(realPath(dirname(full)), basename(full)));
    if (inside === undefined) throw new UserError(`${path} is outside ${root}.`, "Name a path in this worktree.");
    return toRaw(inside);
  });
}
