import { basename, join } from "node:path";
import { openSummaries } from "../../features/memory/sessions/summary.ts";
import type { PastEvent } from "../../hosts/host.ts";
import { type Reading, recordsOf } from "../../hosts/transcript-file.ts";
import type { Entry, ResultEntry } from "../../model/journal.ts";
import { lazyBy } from "../../model/lazy.ts";
import { UserError } from "../../model/problem.ts";
import { SECOND } from "../../model/time.ts";
import { type Finished, toolEntry } from "../../session/results.ts";
import { save } from "../../session/save.ts";
import { shellEntry } from "../../session/shell-results.ts";
import type { Workspace } from "../../session/workspace.ts";
import { appendPrivate, readRange } from "../../store/files.ts";
import { prepareState } from "../../store/format.ts";
import { appendJournal, readJournal, sessionFile, sessionKey } from "../../store/journal.ts";
import { withLock } from "../../store/lock.ts";
import type { Project } from "../../store/project.ts";
import { fingerprint } from "../../text/plain.ts";
import { excerpt } from "../../text/redact.ts";
import type { Source } from "./sources.ts";

/** Reduces a finished call to what is worth keeping. */
export function resultEntry(project: Project, event: Finished): ResultEntry {
  return event.call.kind === "shell" ? shellEntry(project, event, event.call) : toolEntry(project, event);
}

/** Names an event by what any copy of its transcript says of it. */
function markOf(entry: { type: string; at: number; id?: string; text?: string }): string {
  return fingerprint(`${entry.type} ${entry.at} ${entry.id ?? entry.text ?? ""}`);
}

function marksOf(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) =>
    entry.type === "prompt" || entry.type === "result" || entry.type === "stop" ? markOf(entry) : [],
  );
}

/** What has been imported of one session. It outlives the session's journal. */
function openLedger(project: Project, session: string) {
  const file = join(project.personal, "imported", sessionKey(session));
  const marks = new Set(readRange(file, 0).toString("latin1").split("\n"));
  const note = (added: readonly string[]) => appendPrivate(file, `\n${added.join("\n")}`);
  // A kill may have cut off just the end of the last line, which the next write would make whole.
  if (readRange(sessionFile(project, session, "jsonl"), -1).toString() === "}") appendJournal(project, session, []);
  const { records } = readJournal(project, session);
  const summary = records.length ? undefined : openSummaries(project).get(sessionKey(session));
  // The hooks were there, and have recorded the session themselves.
  const isLive = records.some(({ type }) => type === "cost") || Boolean(summary && !summary.imported);

  // The journal is written first, so after a kill it may be ahead of the ledger, and not yet marked as unsaved.
  const unnoted = isLive ? [] : marksOf(records).filter((mark) => !marks.has(mark));
  if (unnoted.length) {
    appendJournal(project, session, []);
    note(unnoted);
    for (const mark of unnoted) marks.add(mark);
  }
  return {
    isLive,
    /** True the first time that it is asked about an event, in any run. */
    claim: (mark: string) => !marks.has(mark) && Boolean(marks.add(mark)),
    append(entries: readonly Entry[]) {
      appendJournal(project, session, entries);
      note(marksOf(entries));
    },
  };
}

const ENTRIES_PER_WRITE = 1000;

/** `sessions` had something new, and of `known` something had been imported before. */
type Tally = Record<"sessions" | "known", Set<string>> & Record<"prompts" | "calls", number>;

/** The entry for an event, unless it has been imported before. */
function newEntry(project: Project, { event, at }: PastEvent, claim: (mark: string) => boolean): Entry | undefined {
  if (event.hook === "post-tool-use")
    return claim(markOf({ type: "result", at, id: event.id })) ? { at, ...resultEntry(project, event) } : undefined;
  const entry: Entry =
    event.hook === "stop"
      ? { type: "stop", message: excerpt(event.message, 4000), at }
      : { type: "prompt", text: excerpt(event.typed, 8000), at };
  return claim(markOf(entry)) ? entry : undefined;
}

/** Writes what is new in a transcript to the journals of its sessions, as the hooks would have. */
function replay(project: Project, source: Source, tally: Tally, reading: Reading): void {
  const { file, host, format, root } = source;
  const asThen = { ...project, root };
  const ledgerOf = lazyBy((session) => openLedger(project, session));
  let open: { session: string; branch?: string; entries: Entry[] } | undefined;
  const flush = () => open?.entries.length && ledgerOf(open.session).append(open.entries.splice(0));

  const records = recordsOf(file, { ...reading, skips: format.skips });
  for (const past of format.events(records, basename(file, ".jsonl"))) {
    const { at, branch, event } = past;
    const { session } = event;
    const { isLive, claim } = ledgerOf(session);
    const entry = isLive ? undefined : newEntry(asThen, past, claim);
    (entry ? tally.sessions : tally.known).add(session);
    if (!entry) continue;
    const place: Entry = { type: "place", host, root, branch, at };
    if (open?.session !== session) {
      flush();
      open = { session, branch, entries: [{ type: "start", source: "import", at }, place] };
    } else if (open.branch !== branch) {
      open.branch = branch;
      open.entries.push(place);
    }
    if (entry.type === "prompt") tally.prompts++;
    if (entry.type === "result") tally.calls++;
    if (open.entries.push(entry) >= ENTRIES_PER_WRITE) {
      flush();
      // Each write says that it is an import, since a running session's save may take it by itself.
      open = undefined;
    }
  }
  flush();
}

/** A save holds its lines in memory, and the lock that running sessions wait for. */
const EVENTS_PER_SAVE = 5000;
const FILES_PER_SAVE = 100;

export type TranscriptReport = Awaited<ReturnType<typeof replayAll>>;

async function saveAll(workspace: Workspace): Promise<void> {
  for (const failure of (await save(workspace)).values()) throw failure;
}

type OnBytes = (count: number) => void;

async function replayAll(workspace: Workspace, sources: readonly Source[], onBytes: OnBytes) {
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
    /** Sessions with nothing new: imported before, or seen by the hooks. */
    known: [...known].filter((session) => !sessions.has(session)).length,
    prompts,
    calls,
    /** Lines that were left out, by file. */
    unreadable: Object.fromEntries(unreadable),
  };
}

/** Turns transcripts into journals and saves them, which is where the learning happens. */
export async function importTranscripts(workspace: Workspace, sources: readonly Source[], onBytes: OnBytes) {
  const { learning, instincts } = workspace.config;
  // A transcript is read only once, so its lessons would be lost for good.
  if (learning.paused || !instincts.enabled)
    throw new UserError(
      "Learning is off, so nothing was imported.",
      "Set `learning.paused: false` and `instincts.enabled: true`.",
    );
  const lock = join(prepareState(workspace.project), "import.lock");
  return withLock(lock, 60 * SECOND, () => replayAll(workspace, sources, onBytes));
}
