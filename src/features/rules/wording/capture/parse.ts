import { LEAD_IN } from "../framing.ts";
import { hasPhrase, type Phrases, phraseAt, skipPhrases } from "../phrases.ts";
import { namesProgram } from "../programs.ts";
import { CODE, QUOTE, tokensOf } from "../tokens.ts";
import {
  ABOUT_AGENT,
  INSTRUCTION_FILE,
  PROCESS,
  PRODUCT,
  QUESTION,
  RECORD,
  REQUEST,
  RULE_STORE,
  WORKFLOW,
} from "../vocabulary.ts";
import { type Directive, directivesOf } from "./mood.ts";

/** A sentence, and what every judgement of it starts from. */
export interface Sentence {
  text: string;
  words: readonly string[];
  directives: readonly Directive[];
  /** "Can you …?" is a request, and not a question. */
  question: boolean;
  /** It speaks of how the work is done, and not only of what is built. */
  aboutWork: boolean;
  /** It speaks of screens, users or requests, and of nothing that only the work has. */
  aboutProduct: boolean;
  /** It asks for something to be written into the agent's instructions. */
  asksToRecord: boolean;
  has(list: Phrases): boolean;
}

export function parseSentence(text: string): Sentence {
  const words = wordsWithFileNames(text);
  const has = (list: Phrases) => hasPhrase(words, list);
  const asks =
    text.endsWith("?") ||
    text.endsWith("？") ||
    text.endsWith(", right") ||
    phraseAt(words, skipPhrases(words, 0, LEAD_IN), QUESTION) > 0;
  return {
    text,
    words,
    directives: directivesOf(words),
    question: asks && !has(REQUEST),
    aboutWork: has(PROCESS) || has(ABOUT_AGENT) || words.some(namesProgram),
    aboutProduct: has(PRODUCT) && !has(WORKFLOW) && !has(ABOUT_AGENT),
    asksToRecord: (has(INSTRUCTION_FILE) || has(RULE_STORE)) && has(RECORD),
    has,
  };
}

/** `CLAUDE.md`, @CLAUDE.md and docs/CLAUDE.md are all the word `claude.md`. */
function wordsWithFileNames(sentence: string): string[] {
  return tokensOf(sentence).map(({ text, word }) => {
    const name = word === CODE || word === QUOTE ? text.toLowerCase() : word;
    if (name.endsWith(".mdc")) return ".cursorrules";
    return name.endsWith(".md") ? name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("@")) + 1) : word;
  });
}
