import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { parseYaml } from "../../../store/yaml.ts";
import { listOf } from "../catalog/skill-file.ts";
import type { Concept, Lexeme } from "./terms.ts";
import { wordsOf } from "./words.ts";

const list = z.optional(z.string());
const Entries = z.optional(
  z.record(
    z.string(),
    z.strictObject({
      names: z.string(),
      cues: list,
      within: list,
      files: list,
      packages: list,
      common: z.optional(z.boolean()),
    }),
  ),
);
const VocabularyFile = z.strictObject({
  languages: Entries,
  technologies: Entries,
  topics: Entries,
  ignored: list,
  everyday: list,
});

export interface Vocabulary {
  /** By stem, and for a concept by its term. */
  lexicon: Map<string, Lexeme>;
  /** The terms of the technologies that a file name, an extension or a package shows. */
  markers: { files: Record<string, string[]>; packages: Record<string, string[]> };
}

function readPart(name: string) {
  const file = join(RUNTIME_ROOT, "templates", "vocabulary", `${name}.yaml`);
  return parseYaml(file, readFileSync(file, "utf8"), VocabularyFile);
}

export function readVocabulary(): Vocabulary {
  const parts = { ...readPart("technologies"), ...readPart("topics"), ...readPart("everyday") };
  const lexicon = new Map<string, Lexeme>();
  const markers: Vocabulary["markers"] = { files: {}, packages: {} };
  const extend = (key: string, fields: Lexeme) => lexicon.set(key, { ...lexicon.get(key), ...fields });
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
