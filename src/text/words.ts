import { stemmer } from "stemmer";
import { wordSet } from "./plain.ts";

/** Words that say nothing of a sentence's subject. */
export const FILLER = wordSet(
  "a an the this that these those it its we i you our my your is are be been am do does has have of to in on at for with by as and so please always should must will here also just now",
);

/** Letters and digits, as ranges: Unicode property classes cost a hook milliseconds to compile. */
const WORD =
  /[a-z\d\u00DF-\u00F6\u00F8-\u060B\u0620-\u06D3\u06D5-\u0963\u0966-\u1FFF\u2C00-\u2DFF\u3005\u3041-\u30FA\u30FC-\uD7FF\u{20000}-\u{3FFFF}]+/gu;
/** Scripts without spaces between words: Thai, Lao, Burmese, Khmer, Japanese and Chinese. */
const UNSPACED = /([\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3005\u3040-\u30FF\u3400-\u9FFF\u{20000}-\u{3FFFF}]+)/u;

/** In lower case, split at every space and punctuation mark. */
export function splitWords(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).flatMap(splitUnspaced);
}

export function isUnspaced(word: string): boolean {
  return UNSPACED.test(word);
}

/** Where a script shows no word boundaries, each pair of characters counts as a word. */
export function splitUnspaced(word: string): string[] {
  if (!isUnspaced(word)) return [word];
  return word.split(UNSPACED).flatMap((run, index) => (index % 2 ? pairsOf(run) : (run.match(/[^、。]+/g) ?? [])));
}

/** "abc" gives "ab" and "bc". */
export function pairsOf(text: string): string[] {
  const letters = [...text];
  return letters.length > 1 ? letters.slice(1).map((letter, at) => letters[at] + letter) : letters;
}

/** The first that fits applies. */
const ENDINGS = [
  ["ization", "iz"],
  ["isation", "iz"],
  ["ies", "y"],
  ["ied", "y"],
  ["ing", ""],
  ["eed", "eed"],
  ["ed", ""],
  ["ss", "ss"],
  ["us", "us"],
  ["s", ""],
] as const;

/** Joins only the forms of one word. Use it among names, where `stemOf` would take "Remotion" for "remote". */
export function withoutEnding(word: string): string {
  const [ending, replacement] = ENDINGS.find(([each]) => word.endsWith(each)) ?? ["", ""];
  const stem = word.slice(0, word.length - ending.length) + replacement;
  if (stem.length < 3) return word;
  const last = stem.slice(-1);
  const isDoubled = ending.length > 1 && !replacement && last === stem.at(-2) && !"lsfz".includes(last);
  return stem.length > 3 && (last === "e" || isDoubled) ? stem.slice(0, -1) : stem;
}

/** Joins related English words, such as "deploy" and "deploying", or "confirm" and "confirmation". */
export function stemOf(word: string): string {
  // The stemmer makes "ad" of "adding" and leaves "add".
  return /^[a-z]+$/.test(word) ? stemmer(word).replace(/([bdfgmnprt])\1$/, "$1") : word;
}

/** The share of their distinct items that two lists have in common, from 0 to 1. */
export function shareInCommon(a: readonly string[], b: readonly string[]): number {
  const [left, right] = [new Set(a), new Set(b)];
  const both = [...left].filter((item) => right.has(item)).length;
  return both && (2 * both) / (left.size + right.size);
}
