import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { groupBy } from "../../../model/lazy.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { parseYaml } from "../../../store/yaml.ts";
import type { Installed } from "../catalog/discover.ts";
import { listOf } from "../catalog/skill-file.ts";
import { tableShards } from "../catalog/tables.ts";
import type { Profile } from "./match.ts";
import { type Phrase, phraseKey, plainPhrase } from "./request.ts";
import { type Concept, type TermInfo, type TermLookup, termsOf, weightOf, wordsOf } from "./terms.ts";

const list = z.optional(z.string());
const Entry = z.strictObject({
  names: z.string(),
  cues: list,
  within: list,
  files: list,
  packages: list,
  common: z.optional(z.boolean()),
});
const Entries = z.optional(z.record(z.string(), Entry));
const VocabularyFile = z.strictObject({
  languages: Entries,
  technologies: Entries,
  topics: Entries,
  ignored: list,
  everyday: list,
});

export interface Vocabulary {
  /** By stem, and for a concept by its term. */
  lexicon: Map<string, TermInfo>;
  /** The terms of the technologies that a file name, an extension or a package shows. */
  markers: { files: Record<string, string[]>; packages: Record<string, string[]> };
}

function readPart(name: string) {
  const file = join(RUNTIME_ROOT, "templates", "vocabulary", `${name}.yaml`);
  return parseYaml(file, readFileSync(file, "utf8"), VocabularyFile);
}

export function readVocabulary(): Vocabulary {
  const parts = { ...readPart("technologies"), ...readPart("topics"), ...readPart("everyday") };
  const lexicon = new Map<string, TermInfo>();
  const markers: Vocabulary["markers"] = { files: {}, packages: {} };
  const extend = (key: string, fields: TermInfo) => lexicon.set(key, { ...lexicon.get(key), ...fields });
  for (const { stem } of wordsOf(parts.everyday ?? "")) extend(stem, { usage: "everyday" });
  for (const { stem } of wordsOf(parts.ignored ?? "")) extend(stem, { usage: "ignored" });
  const kinds = { language: parts.languages, technology: parts.technologies, topic: parts.topics };
  for (const [kind, entries = {}] of Object.entries(kinds) as [Concept["kind"], typeof parts.topics][]) {
    for (const [id, entry] of Object.entries(entries)) {
      const term = `#${id}`;
      const within = listOf(entry.within).map((parent) => `#${parent}`);
      extend(term, { concept: { kind, within }, usage: entry.common ? "common" : undefined });
      for (const role of ["names", "cues"] as const) {
        for (const phrase of listOf(entry[role])) {
          const [first = "", ...rest] = wordsOf(phrase).map(({ stem }) => stem);
          extend(first, { phrases: [...(lexicon.get(first)?.phrases ?? []), [rest, term, role === "names"]] });
        }
      }
      for (const place of ["files", "packages"] as const)
        for (const marker of listOf(entry[place])) markers[place][marker] = [...(markers[place][marker] ?? []), term];
    }
  }
  return { lexicon, markers };
}

/** A description says first what the skill is for, and then what else it touches. */
const FIELD = { name: 1, opening: 0.7, rest: 0.5 };
const OPENING_WORDS = 12;
/** A longer description meets more prompts by chance, so each of its terms counts for less. */
const USUAL_TERMS = 24;
/** From here on a description lists what the skill is not for. */
const DISCLAIMER =
  /\b(?:do not|don't|never) (?:use|trigger|invoke|activate)\b|\bnot (?:intended )?for\b|\bskip (?:when|if|for)\b/i;

function profileOf({ skill, file }: Installed, lexicon: TermLookup): { profile: Profile; shares: Map<string, number> } {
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
      const info = { skills: [], shares: [], ...lexicon.get(term) };
      info.skills.push(number);
      info.shares.push(Math.round(share * 100));
      lexicon.set(term, info);
    }
  }
  const phrases = groupBy(triggerable.flatMap(phrasesOf), ({ text }) => phraseKey(text));
  const profiles = profiled.map(({ profile }, number) => [String(number), profile] as const);
  return {
    size: { skills: offered.length, phrases: phrases.size },
    markers,
    ...tableShards("terms", lexicon),
    ...tableShards("phrases", phrases),
    ...tableShards("profiles", profiles),
  };
}
