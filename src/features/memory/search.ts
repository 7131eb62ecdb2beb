import { clip } from "../../text/plain.ts";
import { FILLER, isUnspaced, pairsOf, splitWords, stemOf, wordSet } from "../../text/words.ts";

/** A query word. In scripts that do not put spaces between words, or glue endings to them, it is a pair of characters. */
interface Term {
  text: string;
  /** The word as typed, where `text` is only its stem. */
  whole: string;
  unspaced: boolean;
}

const QUESTION_WORDS = wordSet("what which who why how when where about or from there any me was were did can");
/** Korean has spaces, but glues its endings to the words. */
const KOREAN = /[\uAC00-\uD7A3]+/;
const MOST_TERMS = 40;
const SHORTEST_STEM = 3;
/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;

/** Without letter case, accents and compatibility forms. */
function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[\u00A0-\u2013\u2027-\uFFFF]/.test(lower)
    ? lower
        .normalize("NFKD")
        .replace(/[\u0300-\u036F]/g, "")
        .normalize()
        .toLowerCase()
    : lower;
}

/** The start that a word's other forms share: "libraries" gives "librar". */
function startOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word.length > 5 && /^\p{L}+$/u.test(word) ? word.slice(0, -2) : word;
  const stem = stemOf(word).replace(/i$/, "");
  const shared = [...stem].findIndex((letter, index) => letter !== word[index]);
  const start = shared < 0 ? stem : stem.slice(0, shared);
  return start.length < SHORTEST_STEM ? word : start;
}

export function readQuery(query: string): Term[] {
  const words = splitWords(fold(query).replace(new RegExp(KOREAN, "g"), (word) => ` ${pairsOf(word).join(" ")} `));
  const telling = words.filter((word) => !FILLER.has(word) && !QUESTION_WORDS.has(word));
  const terms = (telling.length ? telling : words).map(
    (whole): Term => ({ text: startOf(whole), whole, unspaced: isUnspaced(whole) || KOREAN.test(whole) }),
  );
  return [...new Map(terms.map((term) => [term.text, term])).values()].slice(0, MOST_TERMS);
}

const isWordCharacter = (character = "") => /[a-z\d\u00DF-\u06FF]/.test(character);

/** The word itself counts 1, another form of it a little less, and a part of a word, as in refreshToken, least. */
function frequency(folded: string, { text, whole, unspaced }: Term): number {
  let total = 0;
  for (let at = folded.indexOf(text); at >= 0; at = folded.indexOf(text, at + text.length)) {
    const starts = !isWordCharacter(folded[at - 1]);
    if (unspaced || (starts && folded.startsWith(whole, at) && !isWordCharacter(folded[at + whole.length]))) total += 1;
    else if (starts && text.length >= SHORTEST_STEM && !/\d$/.test(text)) total += 0.6;
    else if (!starts && text.length > SHORTEST_STEM + 1) total += 0.3;
  }
  return total;
}

/**
 * A BM25 score for each text, 0 where nothing matches, scaled by the share of the query that matched.
 * One query per process makes a scan several times faster than building an index first.
 */
export function scoreTexts(texts: readonly string[], terms: readonly Term[]): number[] {
  const averageLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  const frequencies = texts.map(fold).map((folded) => terms.map((term) => frequency(folded, term)));
  const rarity = terms.map((_, term) => {
    const holders = frequencies.filter((each) => each[term]).length;
    return Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
  });
  return frequencies.map((each, index) => {
    const damping = K1 * (1 - B + (B * (texts[index]?.length ?? 0)) / averageLength);
    const score = each.reduce(
      (sum, count, term) => sum + ((rarity[term] ?? 0) * count * (K1 + 1)) / (count + damping),
      0,
    );
    return score && (score * each.filter(Boolean).length) / terms.length;
  });
}

/** About `length` characters around the first match, or undefined without one. */
export function snippet(text: string, terms: readonly Term[], length: number): string | undefined {
  const folded = fold(text);
  const places = terms.filter((term) => frequency(folded, term)).map((term) => folded.indexOf(term.text));
  if (!places.length) return undefined;
  const first = Math.min(...places);
  if (first < length * 0.7 || text.length <= length) return clip(text, length);
  return `…${clip(text.slice(first - Math.floor(length / 3)).replace(/^[\uDC00-\uDFFF]|^\S{0,20} /, ""), length)}`;
}
