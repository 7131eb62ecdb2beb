import { tableShards } from "../catalog/catalog.ts";
import type { Installed } from "../catalog/discover.ts";
import { listOf } from "../catalog/skill-file.ts";
import type { Profile } from "./match.ts";
import { type Phrase, phraseKey, plainPhrase } from "./phrases.ts";
import { type Lexicon, termsOf, weightOf } from "./terms.ts";
import { readVocabulary } from "./vocabulary.ts";
import { wordsOf } from "./words.ts";

/** A description says first what the skill is for, and then what else it touches. */
const FIELD = { name: 1, opening: 0.7, rest: 0.5 };
const OPENING_WORDS = 12;
/** A longer description meets more prompts by chance, so each of its terms counts for less. */
const USUAL_TERMS = 24;
/** From here on a description lists what the skill is not for. */
const DISCLAIMER =
  /\b(?:do not|don't|never) (?:use|trigger|invoke|activate)\b|\bnot (?:intended )?for\b|\bskip (?:when|if|for)\b/i;

function profileOf({ skill, file }: Installed, lexicon: Lexicon): { profile: Profile; shares: Map<string, number> } {
  const about = [skill.description, file.fields.when_to_use ?? ""].map((text) => text.split(DISCLAIMER)[0]).join(" ");
  const words = wordsOf(`${about} ${listOf(file.fields.triggers).join(". ")}`.slice(0, 3000));
  const name = termsOf(wordsOf(skill.name.replace(/^go-/, "golang-")), lexicon);
  const opening = termsOf(words.slice(0, OPENING_WORDS), lexicon);
  const whole = termsOf(words, lexicon);
  const dilution = Math.min(1, Math.sqrt(USUAL_TERMS / whole.size));
  const shares = new Map<string, number>();
  for (const [terms, weight] of [
    [whole, FIELD.rest * dilution],
    [opening, FIELD.opening],
    [name, FIELD.name],
  ] as const)
    for (const [term, { strength }] of terms) shares.set(term, Math.max(shares.get(term) ?? 0, strength * weight));

  const kindOf = (term: string) => lexicon(term)?.concept?.kind;
  const named = [...name].filter(([, { strength }]) => strength === 1).map(([term]) => term);
  const isLanguage = (term: string) => kindOf(term) === "language";
  const ownLanguages = [...name.keys()].filter(isLanguage);
  const requires = named.filter((term) => isLanguage(term) || kindOf(term) === "technology");
  // Beside a technology, a topic only tells sibling skills apart: django-tdd is the Django skill for testing.
  const widened = (term: string) =>
    (requires.length && kindOf(term) === "topic" && lexicon(term)?.concept?.within[0]) || term;
  const profile: Profile = {
    name: skill.name,
    subjects: named.map(widened).map((term) => [term, weightOf(lexicon(term))]),
    requires,
    languages: ownLanguages.length ? ownLanguages : [...whole.keys()].filter(isLanguage),
    bundled: skill.tier === "bundled",
  };
  return { profile, shares };
}

function phrasesOf({ skill, file: { fields } }: Installed): Phrase[] {
  const hints = [fields.signals ?? []].flat().filter((signal) => typeof signal === "string");
  return [
    ...listOf(fields.triggers).map((text) => ({ text: plainPhrase(text), skill: skill.name, loads: true })),
    ...hints.map((text) => ({ text: plainPhrase(text), skill: skill.name, loads: false })),
  ].filter(({ text }) => text);
}

/** An inverted index, so that a prompt costs its own length and not the number of skills. */
export function compileTerms(offered: readonly Installed[], triggerable: readonly Installed[]) {
  const { lexicon, markers } = readVocabulary();
  const profiled = offered.map((installed) => profileOf(installed, (term) => lexicon.get(term)));
  for (const [number, { shares }] of profiled.entries()) {
    for (const [term, share] of shares) {
      const lexeme = { skills: [], shares: [], ...lexicon.get(term) };
      lexeme.skills.push(number);
      lexeme.shares.push(Math.round(share * 100));
      lexicon.set(term, lexeme);
    }
  }
  const phrases = new Map<string, Phrase[]>();
  for (const phrase of triggerable.flatMap(phrasesOf))
    phrases.set(phraseKey(phrase.text), [...(phrases.get(phraseKey(phrase.text)) ?? []), phrase]);
  return {
    size: { skills: offered.length, phrases: phrases.size },
    markers,
    ...tableShards("terms", lexicon),
    ...tableShards("phrases", phrases),
    ...tableShards(
      "profiles",
      profiled.map(({ profile }, number) => [String(number), profile]),
    ),
  };
}
