import { join } from "node:path";
import { openSummaries } from "../../features/memory/sessions/summary.ts";
import type { Reading } from "../../hosts/records.ts";
import type { PastEvent } from "../../hosts/transcript-format.ts";
import { pastEvents } from "../../hosts/transcripts.ts";
import type { Entry, ResultEntry } from "../../model/journal.ts";
import { lazyBy } from "../../model/lazy.ts";
import { type Finished, toolEntry } from "../../session/results.ts";
import { shellEntry } from "../../session/shell-results.ts";
import { appendPrivate, readRange } from "../../store/files.ts";
import { appendJournal, readJournal, sessionFile, sessionKey } from "../../store/journal.ts";
import type { Project } from "../../store/project.ts";
import { fingerprint } from "../../text/plain.ts";
import { excerpt } from "../../text/redact.ts";
import type { Source } from "./sources.ts";

/** Reduces a finished call to what is worth keeping. Live hooks and `import` both go through it. */
export function resultEntry(project: Project, event: Finished): ResultEntry {
  return event.call.kind === "shell" ? shellEntry(project, event, event.call) : toolEntry(project, event);
}

/** What has been imported of one session. It outlives the session's journal. */
export interface Ledger {
  /** The hooks were there, and have recorded the session themselves. */
  isLive: boolean;
  /** True the first time that it is asked about an event, in any run. */
  claim(mark: string): boolean;
  append(entries: readonly Entry[]): void;
}

/** Names an event by what any copy of its transcript says of it. */
export function markOf(entry: { type: string; at: number; id?: string; text?: string }): string {
  return fingerprint(`${entry.type} ${entry.at} ${entry.id ?? entry.text ?? ""}`);
}

function marksOf(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) =>
    entry.type === "prompt" || entry.type === "result" || entry.type === "stop" ? markOf(entry) : [],
  );
}

export function openLedger(project: Project, session: string): Ledger {
  const file = join(project.personal, "imported", sessionKey(session));
  const marks = new Set(readRange(file, 0).toString("latin1").split("\n"));
  const note = (added: readonly string[]) => appendPrivate(file, `\n${added.join("\n")}`);
  // A kill may have cut off just the end of the last line, which the next write would make whole.
  if (readRange(sessionFile(project, session, "jsonl"), -1).toString() === "}") appendJournal(project, session, []);
  const { records } = readJournal(project, session);
  const summary = records.length ? undefined : openSummaries(project).get(sessionKey(session));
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
    claim: (mark) => !marks.has(mark) && Boolean(marks.add(mark)),
    append(entries) {
      appendJournal(project, session, entries);
      note(marksOf(entries));
    },
  };
}

const ENTRIES_PER_WRITE = 1000;

export interface Tally {
  /** The ids of the sessions that had something new. */
  sessions: Set<string>;
  /** Those of which something was known already. */
  known: Set<string>;
  prompts: number;
  calls: number;
}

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
export function replay(project: Project, source: Source, tally: Tally, reading: Reading): void {
  const { host, root } = source;
  const asThen = { ...project, root };
  const ledgerOf = lazyBy((session) => openLedger(project, session));
  let open: { session: string; branch?: string; entries: Entry[] } | undefined;
  const flush = () => open?.entries.length && ledgerOf(open.session).append(open.entries.splice(0));

  for (const past of pastEvents(source, reading)) {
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
