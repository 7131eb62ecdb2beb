import { withoutTypedCode } from "../../../text/markdown.ts";
import { wordSet } from "../../../text/plain.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { lookUp } from "../catalog/tables.ts";

/** A prompt, taken apart. */
export interface Request {
  /** What the user says, without the code, quotations and addresses that they pasted. */
  prose: string;
  /** The names of the files that it mentions. */
  files: string[];
  /** It answers the agent, so the work that it speaks of is already under way. */
  isReply: boolean;
  changesSubject: boolean;
}

const MOST_CHARACTERS = 1500;
const REPLY_OPENERS = wordSet(
  "yes yeah yep yup no nope ok okay so also and but hmm oh ah great cool good wait actually sure thanks",
);
const NEW_SUBJECT = [
  "something else",
  "unrelated",
  "never mind",
  "nevermind",
  "moving on",
  "move on to",
  "switch to",
  "switching to",
  "forget that",
  "different topic",
  "different task",
  "new task",
  "next task",
  "another topic",
];

export function readRequest(prompt: string): Request {
  const own = withoutTypedCode(prompt.slice(0, 50_000))
    .replace(/(?:^|\n)>.*|https?:\/\/\S+/g, " ")
    .trim();
  const end = MOST_CHARACTERS / 2;
  // The request of a long prompt is at one of its ends.
  const prose = own.length > MOST_CHARACTERS ? `${own.slice(0, end)}\n${own.slice(-end)}` : own;
  const opening = prose.slice(0, 80).toLowerCase();
  return {
    prose,
    files: prose.includes(".") ? (prose.match(/[\w-]{1,80}\.[a-z]{1,10}\b/g) ?? []) : [],
    isReply: REPLY_OPENERS().has(opening.split(" ", 1)[0]?.replace(/[,.!]+$/, "") ?? ""),
    changesSubject: NEW_SUBJECT.some((words) => opening.includes(words)),
  };
}

/** Words that a skill's author chose: one of its `triggers`, which loads it, or of its `signals`, which suggests it. */
export interface Phrase {
  text: string;
  skill: string;
  loads: boolean;
}

const WORD = /[a-z\d]+/g;

export function plainPhrase(text: string): string {
  return text.normalize().toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();
}

/** Scripts without spaces have no first word, so their phrases share the empty key and are always tried. */
export function phraseKey(phrase: string): string {
  return phrase.match(WORD)?.[0] ?? "";
}

/** As whole words, outside any path or file name, and not after "don't". */
function isSaid(phrase: string, text: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    const before = text.slice(Math.max(0, at - 30), at);
    const after = text.slice(at + phrase.length, at + phrase.length + 2);
    const isWhole = !/[\wß-ӿ]$|\w[./-]$/.test(before) && !/^[\wß-ӿ]|^[./-]\w/.test(after);
    if (isWhole && !/\b(?:don't|do not|never|no need to|without) (?:\w+ )?$/.test(before)) return true;
  }
  return false;
}

/** The longest first, since it is the most particular. */
export function phrasesIn(catalog: Catalog, request: string): Phrase[] {
  if (!catalog.get<{ phrases: number }>("size")?.phrases) return [];
  const text = plainPhrase(request);
  return [...new Set(["", ...(text.match(WORD) ?? [])])]
    .flatMap((key) => lookUp<Phrase[]>(catalog, "phrases", key) ?? [])
    .filter((phrase) => isSaid(phrase.text, text))
    .sort((a, b) => b.text.length - a.text.length);
}
