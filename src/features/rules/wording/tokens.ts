import { isOneOf, phrases } from "./phrases.ts";

/** What `Token.word` holds in place of a code span, a quotation and a pause, so that their contents match no phrase. */
export const CODE = "`";
export const QUOTE = '"';
export const PAUSE = ";";

export interface Token {
  /** As typed, without the marks around it. */
  text: string;
  /** Lower case, without apostrophes: "don't", "Dont" and "do not" are all `dont`. */
  word: string;
}

/** Whether a word stands for a code span or a quotation. */
export const isMarked = (word: string) => word === CODE || word === QUOTE;

/** No rule is longer, and the limit keeps all work on one sentence small. */
export const LONGEST_SENTENCE = 600;

/** After these, a dot that stands alone is the current folder. */
export const TAKES_A_DOT = phrases(
  "add, check, format, checkout, restore, eslint, black, mypy, flake8, isort, --write, --check, --fix",
);

const TOKEN = /`[^`]+`|["“][^"”]+["”]|(?<!\S)['‘][^'’]+['’](?!\w)|[,;()—–]|[^\s,;()—–`]+/g;
const EMPHASIS = /(?<!\S)(\*{1,3}|_{1,2})(?=[a-z`])([^*]+?)\1(?![\w/*]|\.\w)/gi;
const PAUSES = new Set([",", ";", "(", ")", "—", "–", "-", "--", "->", "=>", "→"]);

export function tokensOf(sentence: string): Token[] {
  const text = sentence.slice(0, LONGEST_SENTENCE);
  const bare = text.includes("*") || text.includes(" _") || text[0] === "_" ? text.replace(EMPHASIS, "$2") : text;
  const tokens: Token[] = [];
  for (const piece of bare.match(TOKEN) ?? []) {
    if (PAUSES.has(piece)) tokens.push({ text: piece, word: PAUSE });
    else if (piece[0] === CODE) tokens.push({ text: piece.slice(1, -1).trim(), word: CODE });
    else if (isQuoted(piece)) tokens.push({ text: piece.slice(1, -1).trim(), word: QUOTE });
    else addWord(tokens, piece);
  }
  return tokens;
}

function isQuoted(piece: string): boolean {
  return piece.length > 2 && `"“'‘`.includes(piece.charAt(0)) && `"”'’`.includes(piece.charAt(piece.length - 1));
}

function addWord(tokens: Token[], piece: string): void {
  const previous = tokens.at(-1);
  // The dots of `git add .` and `go test ./...` are arguments.
  const isFolder = piece[0] === "." && !/\w/.test(piece) && isOneOf(previous?.word, TAKES_A_DOT);
  const kept = piece.startsWith("./...") ? "./...".length : Number(isFolder);
  let end = piece.length;
  while (end > kept && `.!?:…"”。！？`.includes(piece.charAt(end - 1))) end--;
  const text = piece.slice(0, end);
  const word = text.toLowerCase().replaceAll("'", "").replaceAll("’", "");
  if (word === "not" && previous?.word === "do") tokens.splice(-1, 1, { text: "do not", word: "dont" });
  else if (word) tokens.push({ text, word });
  if (end < piece.length) tokens.push({ text: piece.slice(end), word: PAUSE });
}

export function wordsOf(sentence: string): string[] {
  return tokensOf(sentence).map(({ word }) => word);
}
