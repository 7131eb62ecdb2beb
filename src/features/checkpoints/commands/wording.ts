import { basename, dirname, join, relative, resolve } from "node:path";
import { UserError } from "../../../model/problem.ts";
import { dayOf } from "../../../model/time.ts";
import { openWith, type Workspace } from "../../../session/workspace.ts";
import { pathWithin, realPath } from "../../../store/paths.ts";
import { locateProject, type Project } from "../../../store/project.ts";
import { plain } from "../../../terminal/terminal.ts";
import { currentWorkspace } from "../../../terminal/workspace.ts";
import { oneLine } from "../../../text/plain.ts";
import { shown, toRaw } from "../disk.ts";
import { type CheckpointSummary, readAllLines } from "../lines.ts";
import { mayScanWhole } from "../places.ts";
import type { RawPath } from "../state.ts";

type Request = { id?: string; dryRun?: boolean };

/**
 * The project around the current folder. Inside a submodule or nested repository whose own checkpoints are older, or lack
 * the id, it is the outer project, which holds that repository's work: `within` is then the inner one's folder.
 */
export async function checkpointWorkspace({ id, dryRun }: Request): Promise<Workspace & { within?: string }> {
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
  const outer = await openWith(workspace.features, best, env, { dryRun });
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

const MOST_LINES = 40;

export function timeOf(at: string): string {
  return `${dayOf(at)} ${new Date(at).toTimeString().slice(0, 8)}`;
}

export function sizeOf(bytes: number): string {
  return bytes < 1024 ** 2 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export function causeOf({ trigger, subject }: CheckpointSummary): string {
  const text = oneLine(subject, 60);
  if (trigger === "stop") return "at the end of a turn";
  if (trigger === "noticed") return text ? `after \`${text}\`` : "between two calls";
  if (trigger === "prompt") return text ? `at the prompt "${text}"` : "at the start of a turn";
  return `${trigger === "restored" ? "after" : "before"} \`${text}\``;
}

export function headingOf(checkpoint: CheckpointSummary): string {
  return plain(`Checkpoint ${checkpoint.id}, taken ${timeOf(checkpoint.at)} ${causeOf(checkpoint)}`);
}

/** Indented, one to a line, even where a file name holds a line break. */
export function itemise(items: readonly string[]): string[] {
  const lines = items.slice(0, MOST_LINES).map((item) => `  ${plain(item.replace(/\r?\n/g, "\\n"))}`);
  return items.length > MOST_LINES ? [...lines, `  and ${items.length - MOST_LINES} more (--json lists all)`] : lines;
}

export function section(title: string, items: readonly string[]): string[] {
  return items.length ? [title, ...itemise(items)] : [];
}
