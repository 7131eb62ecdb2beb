import { type Catalog, lookUp } from "../catalog/catalog.ts";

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
