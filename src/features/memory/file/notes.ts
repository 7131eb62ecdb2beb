import { contradicts, isSameClaim, readClaim } from "../../../text/claims.ts";
import { escapeRegExp } from "../../../text/plain.ts";
import type { Note, NoteKind } from "../entries.ts";
import { type Fact, factId, parseMemory } from "./document.ts";
import { addFact, retag, retagAll } from "./edits.ts";
import { contradicted, decay, type Tags } from "./tags.ts";

const SECTIONS: Record<NoteKind, string> = {
  note: "Notes",
  decision: "Decisions",
  discovery: "Discoveries",
  correction: "Corrections",
  workaround: "Workarounds",
  pattern: "Patterns",
  "false-claim": "False claims",
  open: "Open items",
};

export interface Sighting {
  today: string;
  /** Whether this is provably another session than the one that recorded the entry. */
  isSecondSession(fact: Fact): boolean;
}

export interface Noted {
  text: string;
  id: string;
  outcome: "added" | "known" | "seen again" | "confirmed";
  rivals: Fact[];
}

/** What the user's word makes of an entry's tags. */
export function confirmed(today: string): Tags {
  return { confidence: "high", verified: today, byAgent: undefined, contradictedBy: undefined, marker: undefined };
}

export function findSame(facts: readonly Fact[], text: string): Fact | undefined {
  const [id, claim] = [factId(text), readClaim(text)];
  return facts.find((fact) => fact.id === id) ?? facts.find((fact) => isSameClaim(readClaim(fact.text), claim));
}

export function findRivals(facts: readonly Fact[], note: Pick<Note, "text" | "contradicts">): Fact[] {
  const [same, claim] = [findSame(facts, note.text), readClaim(note.text)];
  return facts.filter(
    (fact) => fact.id !== same?.id && (fact.id === note.contradicts || contradicts(readClaim(fact.text), claim)),
  );
}

/** Demotes and flags the entries with these ids, as contradicted by the entry `by`. */
export function dispute(source: string, by: string, ids: readonly string[]): string {
  if (!ids.length) return source;
  return retagAll(source, ({ id, tags }) => ids.includes(id) && contradicted(tags, by));
}

function record(source: string, note: Note, { today, isSecondSession }: Sighting): Omit<Noted, "rivals"> {
  const document = parseMemory(source);
  const same = findSame(document.facts, note.text);
  if (!same) {
    const tags: Tags = note.by === "user" ? confirmed(today) : { confidence: "low", verified: today, byAgent: true };
    const text = addFact(document, { text: note.text, context: note.context, section: SECTIONS[note.kind], tags });
    return { text, id: factId(note.text), outcome: "added" };
  }
  const { id, tags } = same;
  if (note.by === "user") return { text: retag(document, [same], () => confirmed(today)), id, outcome: "confirmed" };
  if (decay(tags, today).level === "high" || tags.contradictedBy || !isSecondSession(same))
    return { text: source, id, outcome: "known" };
  const text = retag(document, [same], () => ({ confidence: "medium", verified: today, marker: undefined }));
  return { text, id, outcome: "seen again" };
}

/** Applying a note twice gives the same file, so a save that was cut short can run again. */
export function applyNote(source: string, note: Note, sighting: Sighting): Noted {
  const recorded = record(source, note, sighting);
  const rivals = findRivals(parseMemory(recorded.text).facts, note);
  const ids = rivals.map(({ id }) => id);
  return { ...recorded, text: dispute(recorded.text, recorded.id, ids), rivals };
}

/** An entry that says more than this beside "run the tests with" is about something else. */
const MOST_OTHER_WORDS = 2;
const ABOUT_RUNNING =
  /^(?:run|us$|test|build|lint|check|typecheck|compil|pass|work|command|suit|via$|all$|unit$|project|repo|root$|from$)/;
const TROUBLE = /\b(?:fail|broke|break|flak|hang|crash|slow|skip|false|wrong|lie[sd]|claim|only|unless|todo)/i;

/** Whether an entry's point is that this command works. */
function isProvenBy({ text, tags }: Fact, command: string): boolean {
  const whole = new RegExp(
    `\`${escapeRegExp(command)}\`|(?:^|(?:with|via|is|run|use|:) )${escapeRegExp(command)}(?:[.,]? *$|[.,] | (?=passes|works|runs|builds))`,
    "i",
  );
  if (tags.contradictedBy || !whole.test(text)) return false;
  const rest = text.replace(whole, " ");
  const { words, negatedAt } = readClaim(rest);
  return (
    negatedAt < 0 && words.filter((word) => !ABOUT_RUNNING.test(word)).length <= MOST_OTHER_WORDS && !TROUBLE.test(rest)
  );
}

/** Raises the entries that a passing run confirms. An untagged entry is already high and ageless, and is left so. */
export function applyPass(source: string, command: string, today: string): string {
  const isOpenToProof = ({ tags }: Fact) => (tags.verified ? tags.verified <= today : Boolean(tags.confidence));
  const proven: Tags = { confidence: "high", verified: today, marker: undefined };
  return retagAll(source, (fact) => isOpenToProof(fact) && isProvenBy(fact, command) && proven);
}
