import type { Project } from "../../store/project.ts";
import { withCheckpointLock } from "./databases.ts";
import { readAllLines, writeCheckpoint } from "./lines.ts";
import type { Checkpoint } from "./state.ts";

type Erase = (text: string) => string;

function checkpointsQuoting(project: Project, erase: Erase): Checkpoint[] {
  return readAllLines(project).filter(({ subject }) => erase(subject) !== subject);
}

/** Takes words out of the prompts and commands that checkpoints are listed by. The files that they hold stay as they are. */
export async function eraseInSubjects(project: Project, erase: Erase): Promise<void> {
  if (!checkpointsQuoting(project, erase).length) return;
  await withCheckpointLock(project, () => {
    for (const checkpoint of checkpointsQuoting(project, erase))
      writeCheckpoint(project, { ...checkpoint, subject: erase(checkpoint.subject) });
  });
}
