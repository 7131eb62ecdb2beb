import type { Entry, ResultEntry } from "../../../model/journal.ts";

export type Trigger = { error: string } | { edited: string };

/** A lesson drawn from what the agent did, not from what the user said. */
export interface Observation {
  origin: "fix" | "pattern";
  /** Equal for the same lesson in any session. */
  key: string;
  observation: string;
  behavior: string;
  /** `edited` is a glob. */
  trigger: Trigger;
  /** To be run from the project's root. */
  command: string;
  at: number;
}

export type Result = ResultEntry & { at: number };

const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/folders)\//;

export function isFinished(result: Result): boolean {
  return result.outcome === "success" || result.outcome === "failure";
}

/** Whether the code may differ after this entry. A subagent's edits and the time between two sittings are not always on record. */
export function changesSource(entry: Entry): boolean {
  if (entry.type === "start") return entry.source !== "compact";
  if (entry.type !== "result" || entry.outcome === "cancelled") return false;
  return Boolean(entry.rewrites || entry.spawned || entry.edited?.some((path) => !SCRATCH.test(path)));
}

const FEWEST_WORDS = 4;

/** The same cause shows up in many files, so where it showed up is left out. Quoted names stay: they are what is missing. */
export function errorWords(error: string): string {
  const cause = error
    .replace(/^(?:[^\s:]+\.\w+|\S*sh|\(eval\))(?::\d+)*: /, "")
    .replace(/ (?:imported )?from ['"]?[^\s'"]*[/.][^\s'"]*['"]?/, "")
    .replace(/\S*…$/, "");
  return (cause.toLowerCase().match(/[\p{L}\d]+(?:[._/-][\p{L}\d]+)*/gu) ?? []).join(" ");
}

/** Whether two error lines report the same trouble. One may have been cut off, or carry a runner's prefix. */
export function sameError(known: string, seen: string): boolean {
  const [shorter = "", longer = ""] = [errorWords(known), errorWords(seen)].sort((a, b) => a.length - b.length);
  if (shorter.split(" ").length < FEWEST_WORDS) return shorter !== "" && shorter === longer;
  return ` ${longer} `.includes(` ${shorter} `);
}

/** False when neither `observe` nor `judgeHints` can find anything in these new entries, whatever came before them. */
export function mayTeach(entries: readonly Entry[]): boolean {
  let mayHaveFailed = true;
  for (const entry of entries) {
    if (changesSource(entry)) mayHaveFailed = false;
    if (entry.type !== "result") continue;
    if (entry.acts || (entry.run && (entry.rewrites || (mayHaveFailed && isFinished(entry))))) return true;
    if (entry.outcome === "failure") mayHaveFailed = true;
  }
  return false;
}
