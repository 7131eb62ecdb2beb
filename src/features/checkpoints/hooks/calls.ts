/** The checkpoints' part in each tool call. What is rare, and needs git, is loaded only when it is due. */
import { isAbsolute } from "node:path";
import type { Loss, Touch } from "../../../model/finding.ts";
import type { ResultEntry } from "../../../model/journal.ts";
import { SECOND } from "../../../model/time.ts";
import type { HookContext } from "../../../session/context.ts";
import type { Judgement } from "../../../session/judge.ts";
import { isReadOnly } from "../../../shell/file-use.ts";
import { readRange, removeFile, statOf } from "../../../store/files.ts";
import { isAlive } from "../../../store/owner.ts";
import { pathWithin } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";
import { keepCopies, vanished } from "../between.ts";
import { handoverFile, offerFile, pendingFile } from "../places.ts";

const MOST_TOUCHES = 50;
const LONGEST_WAIT = 2 * SECOND;
const POLL_MS = 5;

function modificationTimes(touches: readonly Touch[]): Record<string, number | null> | undefined {
  const written = touches.filter(({ op, path }) => op !== "delete" && !path.startsWith("/dev/")).slice(0, MOST_TOUCHES);
  // A moved file is an edit at a path where nothing is yet, and must not pass for one that the agent made.
  return written.length
    ? Object.fromEntries(written.map(({ op, path }) => [path, op === "create" ? null : (statOf(path)?.mtimeMs ?? 0)]))
    : undefined;
}

/** A call must not write before the turn's checkpoint has seen the files. Only one call ever waits for a slow one. */
async function awaitBackgroundCheckpoint(project: Project): Promise<void> {
  const pending = pendingFile(project);
  if (!statOf(pending)) return;
  const deadline = performance.now() + LONGEST_WAIT;
  while (isAlive(Number(readRange(pending, 0).toString())) && performance.now() < deadline) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
  removeFile(pending);
}

/** Copies the files that an editing tool is about to replace whole. Returns those that need a checkpoint instead. */
function keepReplaced({ project, event }: HookContext<"pre-tool-use">, touches: readonly Touch[]): Loss[] {
  const { call, id } = event;
  if (call.kind !== "edit" || !call.changes.some(({ op }) => op === "write")) return [];
  const paths = touches.flatMap(({ op, path, replaces }) =>
    op === "edit" && replaces ? pathWithin(project.root, path) || [] : [],
  );
  return !paths.length || keepCopies(project, paths, id) ? [] : [{ root: project.root, paths }];
}

/** Before a call that may write: the turn's checkpoint must be done, and whatever the call would lose must be in one. */
export async function checkpointsBeforeCall(context: HookContext<"pre-tool-use">, judgement: Judgement): Promise<void> {
  const { project, config, event, reply } = context;
  const { commands, touches, standing } = judgement;
  if (context.dryRun || standing.some(({ verdict }) => verdict === "deny")) return;
  const runs = commands.some((command) => !command.wraps && !isReadOnly(command));
  if (!runs && event.call.kind !== "edit" && !judgement.losses.length) return;
  const refused = reply.refusal?.verdict === "deny";
  context.record({
    type: "call",
    id: event.id,
    touches: modificationTimes(touches),
    runs: runs || undefined,
    refused: refused || undefined,
    worktree: project.worktree === "main" ? undefined : project.worktree,
  });
  if (!refused && commands.some(({ args }) => args.includes("undo")))
    (await import("./handover.ts")).noteUndo(context, commands);
  if (!config.checkpoints.enabled) return;
  await awaitBackgroundCheckpoint(project);
  const losses = judgement.losses.length ? judgement.losses : keepReplaced(context, touches);
  if (losses.length) return (await import("./losses.ts")).checkpointLosses(context, losses);
  // What has gone by now is not this call's doing.
  const gone = runs ? vanished(project) : [];
  if (gone.length) await (await import("./losses.ts")).checkpointNoticed(context, gone);
}

/** Copies what the call wrote. If it removed something, takes a checkpoint that shows so, and tells the agent the way back. */
export async function checkpointsAfterCall(context: HookContext<"post-tool-use">, result: ResultEntry): Promise<void> {
  const { project, event, config, dryRun } = context;
  const { edited = [], acts, run, rewrites, command } = result;
  if (dryRun) return;
  if (command?.includes("undo") && statOf(handoverFile(project, event.id)))
    await (await import("./handover.ts")).finishUndo(context);
  const { call } = event;
  if (!config.checkpoints.enabled || call.kind === "read") return;
  const inProject = edited.filter((path) => !isAbsolute(path));
  if (inProject.length) keepCopies(project, inProject);
  const mayDelete =
    call.kind === "edit"
      ? call.changes.some(({ op, movedFrom }) => op === "delete" || movedFrom)
      : acts || run || rewrites || edited.length;
  const gone = mayDelete ? vanished(project) : [];
  if (gone.length || statOf(offerFile(project, event.id))) await (await import("./tell.ts")).tellOfLoss(context, gone);
}
