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

/** The first that fits applies. */
const ENDINGS = [
  ["ization", "iz"],
  ["isation", "iz"],
  ["ies", "y"],
  ["ied", "y"],
  ["ing", ""],
  ["eed", "eed"],
  ["ed", ""],
  ["ss", "ss"],
  ["us", "us"],
  ["s", ""],
] as const;

/** Strips inflections only. Porter's stemmer also joins "Remotion" to "remote" and "authorization" to "author". */
function stemOf(word: string): string {
  const [ending, replacement] = ENDINGS.find(([each]) => word.endsWith(each)) ?? ["", ""];
  const stem = word.slice(0, word.length - ending.length) + replacement;
  if (stem.length < 3) return word;
  const last = stem.slice(-1);
  const isDoubled = ending.length > 1 && !replacement && last === stem.at(-2) && !"lsfz".includes(last);
  return stem.length > 3 && (last === "e" || isDoubled) ? stem.slice(0, -1) : stem;
}

export function wordsOf(text: string): Word[] {
  const plain = text.replace(SPELLINGS, (name) => RESPELT[name.toLowerCase()] ?? name).toLowerCase();
  const words = plain.match(/[a-z\d\u00DF-\u00F6\u00F8-\u1FFF\uAC00-\uD7A3]+|[\u3040-\u9FFF]{1,2}/g) ?? [];
  return words.filter((word) => word.length < 40).map((word) => ({ text: word, stem: stemOf(word) }));
}
