import { UserError } from "../../model/problem.ts";
import { listFolder, readJson, removeFile, statOf, writePrivate } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { redact } from "../../text/redact.ts";
import { placeOf } from "./places.ts";
import type { Checkpoint } from "./state.ts";

function fileOf(project: Project, { worktree, created, id }: Checkpoint): string {
  return placeOf(project, "lines", worktree, `${String(created).padStart(15, "0")}-${id}.json`);
}

/** Newest first. A damaged record is passed over, and stays where it is. */
function* readRecords(project: Project, worktree: string): Generator<Checkpoint> {
  const names = listFolder(placeOf(project, "lines", worktree)).filter((name) => name.endsWith(".json"));
  for (const name of names.sort().reverse()) {
    try {
      const checkpoint = readJson<Checkpoint>(placeOf(project, "lines", worktree, name));
      if (checkpoint?.state) yield checkpoint;
    } catch {
      // The others are still good.
    }
  }
}

export function newestCheckpoint(project: Project, worktree = project.worktree): Checkpoint | undefined {
  return readRecords(project, worktree).next().value;
}

/** This worktree's checkpoints, oldest first. */
export function readLine(project: Project): Checkpoint[] {
  return [...readRecords(project, project.worktree)].reverse();
}

export function worktreesWithLines(project: Project): string[] {
  return listFolder(placeOf(project, "lines"));
}

/** Every worktree's checkpoints, oldest first. */
export function readAllLines(project: Project): Checkpoint[] {
  const all = worktreesWithLines(project).flatMap((worktree) => [...readRecords(project, worktree)]);
  return all.sort((a, b) => a.at - b.at);
}

export function writeCheckpoint(project: Project, checkpoint: Checkpoint): void {
  writePrivate(fileOf(project, checkpoint), `${JSON.stringify(checkpoint)}\n`);
}

export function removeCheckpoint(project: Project, checkpoint: Checkpoint): void {
  removeFile(fileOf(project, checkpoint));
}

/** With `orRemoved`, that of a worktree that is gone is found too. */
export function findCheckpoint(project: Project, typed: string, { orRemoved = false } = {}): Checkpoint {
  const id = typed.trim().toLowerCase();
  const matches = id ? readAllLines(project).filter((checkpoint) => checkpoint.id.startsWith(id)) : [];
  const [checkpoint] = matches;
  if (!checkpoint || matches.length > 1) {
    throw new UserError(
      checkpoint ? `"${typed}" fits ${matches.length} checkpoints.` : `There is no checkpoint "${typed}".`,
      "`ingrained checkpoints` lists them. Paths go after `--`.",
    );
  }
  if (checkpoint.worktree === project.worktree) return checkpoint;
  const isThere = Boolean(statOf(checkpoint.root)) || checkpoint.worktree === "main";
  if (orRemoved && !isThere) return checkpoint;
  throw new UserError(
    `Checkpoint ${checkpoint.id} belongs to the worktree ${checkpoint.root}.`,
    isThere ? "Run the command there." : `That worktree is gone. \`ingrained undo ${checkpoint.id}\` adds it again.`,
  );
}

export type CheckpointSummary = Pick<
  Checkpoint,
  "id" | "session" | "trigger" | "subject" | "root" | "bytes" | "counts" | "skipped" | "partial"
> & {
  /** ISO 8601. */
  at: string;
};

export function summarise(checkpoint: Checkpoint): CheckpointSummary {
  const { id, at, session, trigger, subject, root, bytes, counts, skipped, partial } = checkpoint;
  return {
    id,
    at: new Date(at).toISOString(),
    session,
    trigger,
    subject: redact(subject),
    root,
    bytes,
    counts,
    skipped,
    partial,
  };
}

/** Newest first. It reads one small record for each checkpoint, and no content. */
export function listCheckpoints(project: Project, { allWorktrees = false } = {}): CheckpointSummary[] {
  return (allWorktrees ? readAllLines(project) : readLine(project)).reverse().map(summarise);
}
