import { splitUnspaced, stemOf } from "../../../text/words.ts";
import { HOW_LONG, LEAD_IN, OBLIGATION, PERMISSION } from "./framing.ts";
import { anyOf, isOneOf, phraseAt, phrases, skipPhrases } from "./phrases.ts";
import { withoutBullet } from "./prose.ts";
import { CODE, QUOTE, tokensOf } from "./tokens.ts";

/** Stands for every way to say no, so that "never X" and "don't X" are the same rule. */
export const NOT = "not";

const NEGATION =
  phrases(`not, never, dont, avoid, no, stop, quit, no more, mustnt, shouldnt, cannot, cant, instead of, rather than,
  in place of, refrain from`);
const EMPTY = anyOf(
  HOW_LONG,
  OBLIGATION,
  PERMISSION,
  phrases(`;, please, always, ever, again, anymore, also, just, a, an, the, to, of, in, on, into, for, with, and, or, is, are, be,
    it, that, you, your, we, our, i, me, my, any, all, every, each, directly, instead, make sure, do, use, using, run, running`),
);
/** The words that carry a sentence's meaning, in order and stemmed. */
export function termsOf(sentence: string): string[] {
  const words = spelledOut(sentence);
  const prefers = words.includes("over") && words.some((word) => isOneOf(word, "|prefer|favor|favour|use|"));
  const terms: string[] = [];
  for (let index = skipPhrases(words, 0, LEAD_IN); index < words.length; ) {
    const word = words[index] ?? "";
    const negation = phraseAt(words, index, NEGATION) || Number(prefers && word === "over");
    const empty = phraseAt(words, index, EMPTY) || Number(isOneOf(word, "|prefer|favor|favour|"));
    if (negation) terms.push(NOT);
    else if (!empty) terms.push(...splitUnspaced(word).map(stemOf));
    index += negation || empty || 1;
  }
  return terms;
}

/** A sentence's words, those in backticks and quotes included. */
export function spelledOut(sentence: string): string[] {
  return tokensOf(withoutBullet(sentence.normalize("NFKC").trim())).flatMap(({ text, word }) => {
    const words = word === CODE || word === QUOTE ? tokensOf(text).map((token) => token.word) : [word];
    return words.map((each) => each.replace(/^(\.\/|@)|\/\**$/g, "")).filter(Boolean);
  });
}
