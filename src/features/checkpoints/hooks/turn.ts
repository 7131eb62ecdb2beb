import { join } from "node:path";
import type { HookContext } from "../../../session/context.ts";
import { listFolder, statOf, writePrivate } from "../../../store/files.ts";
import { prepareState } from "../../../store/format.ts";
import { logError } from "../../../store/logs.ts";
import type { Project } from "../../../store/project.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { excerpt } from "../../../text/redact.ts";
import { mayScanWhole, pendingFile, placeOf } from "../places.ts";
import type { Cause } from "../state.ts";

/** Carries the cause to the child. Unlike an argument, it is not on show to the machine's other users. */
export const CAUSE_VARIABLE = "INGRAINED_CAUSE";
export const SUBJECT_LENGTH = 200;

type TurnEdge = HookContext<"user-prompt-submit" | "stop">;

function causeOf({ event }: TurnEdge): Cause {
  const { session } = event;
  if (event.hook === "stop") return { trigger: "stop", session, subject: "", paths: [] };
  return { trigger: "prompt", session, subject: excerpt(event.typed, SUBJECT_LENGTH), paths: [] };
}

function holdsContent(project: Project): boolean {
  const folder = placeOf(project, "contents");
  return Boolean(statOf(folder) && listFolder(folder).length);
}

/** Returns the child's process id. Without a cause it takes no checkpoint, and only applies the limits. */
export async function startChild({ project, env }: HookContext, cause: Cause | null): Promise<number | undefined> {
  prepareState(project);
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [join(RUNTIME_ROOT, "dist", "background.cjs")], {
    cwd: project.root,
    env: { ...env, [CAUSE_VARIABLE]: JSON.stringify(cause) },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.on("error", (error) => logError(project, "checkpoints", error)).unref();
  return child.pid;
}

/** Starts a detached child that takes one checkpoint and exits, so that an opaque script's damage can be undone. */
export async function checkpointInBackground(context: TurnEdge): Promise<void> {
  const { project, config, dryRun, event } = context;
  if (dryRun) return;
  if (config.checkpoints.enabled && mayScanWhole(project)) {
    const pid = await startChild(context, causeOf(context));
    if (pid) writePrivate(pendingFile(project), String(pid));
  } else if (event.hook === "stop" && holdsContent(project)) {
    // Checkpoints hold secrets, so they must expire even where no more are taken.
    await startChild(context, null);
  }
}
