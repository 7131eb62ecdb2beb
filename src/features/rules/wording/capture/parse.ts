import { anyOf, hasPhrase, isOneOf, type Phrases, phraseAt, phrases, skipPhrases } from "../phrases.ts";
import { namesProgram } from "../programs.ts";
import { CODE, isMarked, PAUSE, tokensOf } from "../tokens.ts";
import {
  ABOUT_AGENT,
  HOW_LONG,
  IDIOM,
  INSTRUCTION_FILE,
  LEAD_IN,
  OBLIGATION,
  PROCESS,
  PRODUCT,
  PRODUCT_VERB,
  PROHIBITION,
  QUESTION,
  RECORD,
  REQUEST,
  RULE_STORE,
  WORK_VERB,
  WORKFLOW,
} from "../vocabulary.ts";

/** A clause that tells someone what to do. */
export interface Directive {
  /** Where its clause starts, and where its verb is. */
  start: number;
  verbAt: number;
  /** It is under "always" or "never". */
  habitual: boolean;
  negative: boolean;
  /** Who is told: the agent by an imperative or as "you", or the team as "we". */
  subject: "agent" | "team";
  /** It has a "should" or "must". */
  modal: boolean;
  /** Its verb is one that the agent does, not the software. */
  work: boolean;
}

const OPENING = anyOf(LEAD_IN, HOW_LONG, REQUEST, phrases("in general, generally, by default, then, now, try to"));
const ADVERB = phrases(
  "always, never, ever, only, also, just, please, first, really, not, automatically, directly, manually, make sure to, remember to",
);
const FRAME = anyOf(
  OBLIGATION,
  PROHIBITION,
  phrases(
    "we always, we only, we always want to, we never want to, you always need to, you always have to, i want to always, id like to always",
  ),
);
const JOINER = phrases(";, and, but, so, that");
const STARTER = phrases("always, never, please, dont, you should, you must, we should, we must, make sure");
const SUBJECT_BEFORE = phrases(
  "i, it, they, he, she, is, are, was, will, would, can, should, must, to, has, have, you, we, that, which",
);
const NEGATIVE = phrases(
  "never, dont, not, avoid, stop, quit, no more, no longer, refrain, mustnt, shouldnt, no circumstances",
);

function directivesOf(words: readonly string[]): Directive[] {
  const directives: Directive[] = [];
  for (let start = 0; start < words.length; start++) {
    const directive = opensClause(words, start) && directiveAt(words, start);
    if (!directive) continue;
    directives.push(directive);
    start = directive.verbAt;
  }
  return directives;
}

function opensClause(words: readonly string[], index: number): boolean {
  const previous = words[index - 1];
  if (previous === undefined) return true;
  if (isOneOf(previous, JOINER) && (previous !== "that" || phraseAt(words, index, OBLIGATION) > 1)) return true;
  // People leave out commas, but in "the tests always run twice" the adverb follows a subject.
  const starter = phraseAt(words, index, STARTER);
  const afterCondition =
    isOneOf(words[0], "|when|whenever|before|after|") && (words[1] === "you" || words[1]?.endsWith("ing") === true);
  return (
    starter > 1 || words[index] === "please" || (starter > 0 && afterCondition && !isOneOf(previous, SUBJECT_BEFORE))
  );
}

function directiveAt(words: readonly string[], start: number): Directive | undefined {
  const opened = skipPhrases(words, start, OPENING);
  // "You always run it" complains, but "it is vital that you always run it" instructs.
  const frameAt =
    words[opened] === "you" && words[opened - 1] === "that" && !phraseAt(words, opened, FRAME) ? opened + 1 : opened;
  if (phraseAt(words, frameAt, IDIOM)) return undefined;
  const verbAt = skipPhrases(words, frameAt, anyOf(FRAME, ADVERB));
  const frame = words.slice(frameAt, verbAt);
  const verb = words[verbAt];
  if (!verb || verb === PAUSE) return undefined;
  const gerund = verb.endsWith("ing") && verb.length > 4 && hasPhrase(frame, "|avoid|stop|quit|no more|refrain|");
  const command = frame.length > 0 && (verb === CODE || namesProgram(verb));
  const modal = hasPhrase(frame, "|should|must|shouldnt|mustnt|");
  const work = gerund || command || (modal && verb === "have") || isOneOf(verb, WORK_VERB);
  if (!work && !isOneOf(verb, PRODUCT_VERB) && !(frame.length > 0 && mayBeBareVerb(verb))) return undefined;
  return {
    start,
    verbAt,
    habitual: hasPhrase(frame, "|always|never|ever|"),
    negative: hasPhrase(frame, NEGATIVE),
    subject: isOneOf(frame[0], "|we|lets|should|must|") ? "team" : "agent",
    modal,
    work,
  };
}

const NOT_A_VERB =
  phrases(`the, a, an, i, it, we, you, this, that, in, on, at, to, for, with, got, saw, had, did, was, ran, went, came,
  said, knew, thought, made, took, found, true, false, null, empty, sure, good, again, one, have`);

/** "Always fails" and "never worked" report; they do not instruct. */
function mayBeBareVerb(word: string): boolean {
  const inflected = (word.endsWith("s") && !word.endsWith("ss")) || word.endsWith("ed") || word.endsWith("ing");
  return !inflected && !isOneOf(word, NOT_A_VERB);
}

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
  const endsAsQuestion = ["?", "？", ", right"].some((end) => text.endsWith(end));
  const asks = endsAsQuestion || phraseAt(words, skipPhrases(words, 0, LEAD_IN), QUESTION) > 0;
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
    const name = isMarked(word) ? text.toLowerCase() : word;
    if (name.endsWith(".mdc")) return ".cursorrules";
    return name.endsWith(".md") ? name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("@")) + 1) : word;
  });
}
