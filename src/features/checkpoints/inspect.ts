import type { Erase, Erased } from "../../session/feature.ts";
import type { Workspace } from "../../session/workspace.ts";
import type { Project } from "../../store/project.ts";
import { readAllLines, withCheckpointLock, writeCheckpoint } from "./lines.ts";
import type { Checkpoint } from "./state.ts";

function checkpointsQuoting(project: Project, erase: Erase): Checkpoint[] {
  return readAllLines(project).filter(({ subject }) => erase(subject) !== subject);
}

/** Takes words out of the prompts and commands that checkpoints are listed by. The files that they hold stay as they are. */
export async function erase({ project, dryRun }: Workspace, without: Erase): Promise<Erased> {
  if (dryRun || !checkpointsQuoting(project, without).length) return {};
  await withCheckpointLock(project, () => {
    for (const checkpoint of checkpointsQuoting(project, without))
      writeCheckpoint(project, { ...checkpoint, subject: without(checkpoint.subject) });
  });
  return {};
}
