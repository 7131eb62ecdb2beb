import { MINUTE } from "../../../model/time.ts";
import { tidyState } from "../../../session/tidy.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { readRange, removeFile } from "../../../store/files.ts";
import { attempt } from "../../../store/logs.ts";
import { pendingFile } from "../places.ts";
import { pruneCheckpoints } from "../prune.ts";
import type { Cause } from "../state.ts";
import { takeCheckpoint } from "../take.ts";

/** The detached child's work. Calls wait for the checkpoint, but not for the tidying after it. */
export async function runInBackground(workspace: Workspace, cause: Cause | null): Promise<void> {
  const { project, config } = workspace;
  if (cause) await attempt(project, "checkpoints", () => takeCheckpoint(project, config.checkpoints, cause, MINUTE));
  const pending = pendingFile(project);
  if (readRange(pending, 0).toString() === String(process.pid)) removeFile(pending);
  // The prompt may be the one that asks for a lost file.
  if (cause?.trigger === "prompt") return;
  await attempt(project, "checkpoints", () => pruneCheckpoints(project, config.checkpoints));
  await attempt(project, "tidy", () => tidyState(workspace));
}
