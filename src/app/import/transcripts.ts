import { join } from "node:path";
import { UserError } from "../../model/problem.ts";
import { SECOND } from "../../model/time.ts";
import { save } from "../../session/save.ts";
import type { Workspace } from "../../session/workspace.ts";
import { prepareState } from "../../store/format.ts";
import { withLock } from "../../store/lock.ts";
import { replay, type Tally } from "./replay.ts";
import type { Source } from "./sources.ts";

/** A save holds its lines in memory, and the lock that running sessions wait for. */
const EVENTS_PER_SAVE = 5000;
const FILES_PER_SAVE = 100;

export interface TranscriptReport {
  sessions: number;
  /** Sessions with nothing new: imported before, or seen by the hooks. */
  known: number;
  prompts: number;
  calls: number;
  /** Lines that were left out, by file. */
  unreadable: Record<string, number>;
}

async function saveAll(workspace: Workspace): Promise<void> {
  for (const failure of (await save(workspace)).values()) throw failure;
}

async function replayAll(
  workspace: Workspace,
  sources: readonly Source[],
  onBytes: (count: number) => void,
): Promise<TranscriptReport> {
  const tally: Tally = { sessions: new Set(), known: new Set(), prompts: 0, calls: 0 };
  const unreadable = new Map<string, number>();
  let saved = { events: 0, files: 0 };
  for (const [index, source] of sources.entries()) {
    const onUnreadable = () => unreadable.set(source.file, (unreadable.get(source.file) ?? 0) + 1);
    replay(workspace.project, source, tally, { onBytes, onUnreadable });
    const events = tally.prompts + tally.calls;
    if (events - saved.events < EVENTS_PER_SAVE && index - saved.files < FILES_PER_SAVE) continue;
    await saveAll(workspace);
    saved = { events, files: index };
  }
  await saveAll(workspace);
  const { sessions, known, prompts, calls } = tally;
  return {
    sessions: sessions.size,
    known: [...known].filter((session) => !sessions.has(session)).length,
    prompts,
    calls,
    unreadable: Object.fromEntries(unreadable),
  };
}

/** Turns transcripts into journals and saves them, which is where the learning happens. */
export async function importTranscripts(
  workspace: Workspace,
  sources: readonly Source[],
  onBytes: (count: number) => void,
): Promise<TranscriptReport> {
  const { learning, instincts } = workspace.config;
  // A transcript is read only once, so its lessons would be lost for good.
  if (learning.paused || !instincts.enabled)
    throw new UserError(
      "Learning is off, so nothing was imported.",
      "Set `learning.paused: false` and `instincts.enabled: true`.",
    );
  return withLock(join(prepareState(workspace.project), "import.lock"), 60 * SECOND, () =>
    replayAll(workspace, sources, onBytes),
  );
}
