/** Phrases kept as one string, `|a|b c|`: a fresh process searches it at once, with no pattern to compile. */
export type Phrases = `|${string}|`;

/** From a list separated by commas, spelled as `Token.word` spells them. */
export function phrases(list: string): Phrases {
  return `|${list.trim().replace(/,\s*/g, "|")}|`;
}

export function isOneOf(word: string | undefined, list: Phrases): boolean {
  return list.includes(`|${word ?? ""}|`);
}

/** The number of words in the longest phrase that starts at `start`, or 0. */
export function phraseAt(words: readonly string[], start: number, list: Phrases): number {
  let length = 0;
  let opening = "|";
  for (let index = start; index < words.length; index++) {
    opening += words[index];
    if (!list.includes(opening)) break;
    if (list.includes(`${opening}|`)) length = index - start + 1;
    opening += " ";
  }
  return length;
}

export function findPhrase(words: readonly string[], list: Phrases): number {
  for (let index = 0; index < words.length; index++) if (phraseAt(words, index, list)) return index;
  return -1;
}

export function hasPhrase(words: readonly string[], list: Phrases): boolean {
  return findPhrase(words, list) >= 0;
}

/** The position after any run of these phrases. */
export function skipPhrases(words: readonly string[], start: number, list: Phrases): number {
  const length = phraseAt(words, start, list);
  return length ? skipPhrases(words, start + length, list) : start;
}

export function anyOf(...lists: Phrases[]): Phrases {
  return `|${lists.map((list) => list.slice(1, -1)).join("|")}|`;
}
