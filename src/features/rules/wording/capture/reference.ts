import { HOW_LONG } from "../framing.ts";
import { anyOf, isOneOf, phraseAt, phrases } from "../phrases.ts";
import { PAUSE } from "../tokens.ts";
import { PATHS_FOLLOW, PROCESS } from "../vocabulary.ts";
import type { Sentence } from "./parse.ts";

const POINTER =
  phrases(`this, that, these, those, it, them, here, there, above, below, the same, the other, the previous,
  the last, the current, the following, like so`);
const POINTS_AT_NOTHING =
  phrases(`make it a rule, it is important that, its important that, it is critical that, hate it when, this project, this repo,
  this codebase, thats wrong, this is wrong, this is important, that works`);
const BEFORE_CONJUNCTION = phrases(
  "sure, ensure, note, remember, mind, so, clear, important, mention, specify, specifies, say, says, rule, claude.md, agents.md",
);
const AFTER_CONJUNCTION = phrases("we, you, i, is, are, specifies, says, every, all, when, rule");

/** "Never do that again" needs the conversation; "when you add a test, run it" brings its own antecedent. */
export function standsAlone({ words, directives }: Sentence): boolean {
  const verbAt = directives[0]?.verbAt ?? 0;
  // What follows the rule's own clause is mostly its reason, which may point where it likes.
  const habit = directives.find(({ habitual }) => habitual);
  const pause = habit ? words.indexOf(PAUSE, habit.verbAt + 2) : -1;
  for (let index = 0; index < (pause < 0 ? words.length : pause); index++) {
    const frame = phraseAt(words, index, HOW_LONG) || phraseAt(words, index, anyOf(POINTS_AT_NOTHING, PATHS_FOLLOW));
    if (frame) index += frame - 1;
    else if (phraseAt(words, index, POINTER) && points(words, index, verbAt)) return false;
  }
  return true;
}

function points(words: readonly string[], index: number, verbAt: number): boolean {
  const [previous, word, next] = [words[index - 1], words[index], words[index + 1]];
  const early = index < verbAt + 3;
  if (word === "it" || word === "them" || word === "there")
    return early && previous !== PAUSE && (index < 3 || !words.slice(0, verbAt).includes("a"));
  if (word === "here") return !words.includes("we");
  if (word !== "that") return true;
  const conjunction = isOneOf(previous, BEFORE_CONJUNCTION) || isOneOf(next, AFTER_CONJUNCTION);
  return !conjunction && (early || !previous?.endsWith("s"));
}

const EACH_TIME =
  phrases(`whenever, every time, each time, any time, anytime, after each, after every, before each, before every,
  before any, if you ever, when i ask, when i say, when in doubt, if in doubt, if unsure, if you are unsure, if youre unsure,
  if youre not sure, when you create a, when you write a, when you add a, when you make a, when you change, when you open a`);

/** "When writing tests" and "after each task" speak of a kind of occasion. */
export function recurs({ words, has }: Sentence): boolean {
  const whileDoing = (word: string, index: number) =>
    isOneOf(word, "|when|before|after|") && words[index + 1]?.endsWith("ing");
  return has(EACH_TIME) || words.some(whileDoing);
}

const DEFINITE = phrases("the, these, those, my, your, our, its, their, some, two, both, of, other");

/** "Commits" means commits in general; "the commits" means these ones. */
export function hasBarePlural({ words }: Sentence): boolean {
  const definite = (index: number) => isOneOf(words[index - 1], DEFINITE) || isOneOf(words[index - 2], DEFINITE);
  return words.some((word, index) => word.endsWith("s") && isOneOf(word, PROCESS) && !definite(index));
}
