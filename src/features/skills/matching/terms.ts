import { splitWords, withoutEnding } from "../../../text/words.ts";

export interface Word {
  text: string;
  stem: string;
}

/** Names that splitting at punctuation or lower-casing would destroy. "Go" is the language unless it opens a command. */
const SPELLINGS =
  /\b[Cc](?:\+\+|#)|\b[Ff]#|\.NET\b|\B\.[Nn]et\b|(?<=[\w,] |\/)Go\b(?! (?:to|ahead|back))|\b[Gg]o(?= (?:code\b|service|program|package|struct|binary|handler|librar))/g;
const RESPELT: Record<string, string> = {
  "c++": "cpp ",
  "c#": "csharp",
  "f#": "fsharp",
  ".net": " dotnet",
  go: "golang",
};

export function wordsOf(text: string): Word[] {
  return splitWords(text.replace(SPELLINGS, (name) => RESPELT[name.toLowerCase()] ?? name))
    .filter((word) => word.length < 40)
    .map((word) => ({ text: word, stem: withoutEnding(word) }));
}

export interface Concept {
  kind: "language" | "technology" | "topic";
  /** The terms of the concepts that it implies. */
  within: string[];
}

/** What the index knows of one term: a word's stem, or a concept as `#id`. */
export interface TermInfo {
  usage?: "ignored" | "everyday" | "common";
  concept?: Concept;
  /** The phrases that begin with this stem: their other stems, the concept, and whether they name it or only hint at it. */
  phrases?: [rest: string[], term: string, isName: boolean][];
  /** The numbers of the skills whose text holds the term, and how much it matters in each, in hundredths. */
  skills?: number[];
  shares?: number[];
}

export type TermLookup = (term: string) => TermInfo | undefined;

export interface Mention {
  /** From 0 to 1: how surely the text is about the term. */
  strength: number;
  /** What showed it, each once however often it recurs. `at` is the place of its last word. */
  sources: { phrase: string; at: number; strength: number }[];
}

const STRENGTH = { name: 1, technologyCue: 0.9, topicCue: 0.6, impliedTechnology: 0.8, impliedTopic: 0.5 };
const WEIGHT = { everyday: 0.1, common: 0.5, word: 0.55, topic: 0.9, language: 0.9, technology: 1.1 };

/** Reads prompts and descriptions alike, so that two wordings of one thing meet in the same term. */
export function termsOf(words: readonly Word[], lexicon: TermLookup): Map<string, Mention> {
  const terms = new Map<string, Mention>();
  const counted = new Set<string>();
  const isTopic = (term: string) => lexicon(term)?.concept?.kind === "topic";
  const note = (term: string, strength: number, start: number, end: number) => {
    const source = words.slice(start, end);
    const key = `${term} ${source.map(({ stem }) => stem)}`;
    if (counted.has(key)) return;
    counted.add(key);
    const mention = terms.get(term) ?? { strength: 0, sources: [] };
    mention.strength = 1 - (1 - mention.strength) * (1 - strength);
    mention.sources.push({ phrase: source.map(({ text }) => text).join(" "), at: end - 1, strength });
    terms.set(term, mention);
  };
  let namedUntil = 0;
  for (const [index, word] of words.entries()) {
    const { phrases = [], usage } = lexicon(word.stem) ?? {};
    const present = phrases.filter(([rest]) => rest.every((stem, offset) => words[index + 1 + offset]?.stem === stem));
    let longestName = namedUntil;
    for (const [rest, term, isName] of present.sort(([a], [b]) => b.length - a.length)) {
      const end = index + 1 + rest.length;
      // Part of a longer name means nothing by itself: "react" in "react native", "test" in "test driven".
      if (end <= namedUntil || end < longestName) continue;
      const strength = isName ? STRENGTH.name : isTopic(term) ? STRENGTH.topicCue : STRENGTH.technologyCue;
      note(term, strength, index, end);
      for (const wider of lexicon(term)?.concept?.within ?? [])
        note(wider, strength * (isTopic(wider) ? STRENGTH.impliedTopic : STRENGTH.impliedTechnology), index, end);
      if (isName) longestName = end;
    }
    namedUntil = longestName;
    if (index >= namedUntil && usage !== "ignored" && word.text.length > 1 && Number.isNaN(Number(word.text)))
      note(word.stem, 1, index, index + 1);
  }
  return terms;
}

/** How much a term tells, before looking at any skill. So the scale is the same for ten skills as for a thousand. */
export function weightOf(info: TermInfo | undefined): number {
  return info?.usage === "ignored" ? 0 : WEIGHT[info?.usage ?? info?.concept?.kind ?? "word"];
}
