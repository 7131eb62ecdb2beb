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
