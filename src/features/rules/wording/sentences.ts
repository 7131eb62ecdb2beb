import { hasPhrase, isOneOf, phraseAt, phrases } from "./phrases.ts";
import { proseOf } from "./prose.ts";
import { TAKES_A_DOT, wordsOf } from "./tokens.ts";
import { PATHS_FOLLOW } from "./vocabulary.ts";

/** Code spans and quotations are matched only to be stepped over. */
const SPAN_OR_END = /```.*?```|`[^`]{1,300}`|["“][^"”]{1,600}["”]|[.!?]{1,9}(?=\s)|[。！？]/g;
const ABBREVIATION = phrases("e.g, i.e, eg, ie, etc, vs, cf, approx, incl");
const EXCEPTION = phrases("unless, except, until, only if, only when, but only");

/** The sentences of the user's own prose, verbatim. */
export function sentencesOf(text: string): string[] {
  return withListedPaths(proseOf(text))
    .flatMap(split)
    .filter((sentence) => sentence && !isQuotation(sentence));
}

/** "Never edit these paths:" and the lines below it, of one path each, are one sentence. */
function withListedPaths(lines: readonly string[]): string[] {
  const joined: string[] = [];
  let isListing = false;
  for (const line of lines) {
    if (isListing && !line.includes(" ")) {
      const sentence = joined.pop();
      joined.push(`${sentence}${sentence?.endsWith(":") ? "" : ","} ${line}`);
    } else {
      isListing = line.endsWith(":") && hasPhrase(wordsOf(line).slice(-4), PATHS_FOLLOW);
      joined.push(line);
    }
  }
  return joined;
}

function split(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of line.matchAll(SPAN_OR_END)) {
    const end = index + mark.length;
    if (!".!?。！？".includes(mark.charAt(0)) || goesOn(line, index, end)) continue;
    sentences.push(line.slice(start, end).trim());
    start = end;
  }
  return [...sentences, line.slice(start).trim()];
}

/** "Never push. Unless I ask." is one rule, and its first half alone would be another. */
function goesOn(line: string, markAt: number, end: number): boolean {
  const before = line
    .slice(Math.max(0, markAt - 8), markAt)
    .replaceAll("(", " ")
    .trimEnd()
    .split(" ")
    .at(-1);
  const after = line
    .slice(end, end + 12)
    .trim()
    .toLowerCase()
    .split(" ");
  const isArgument =
    (line[markAt - 1] === " " && isOneOf(before, TAKES_A_DOT)) || line.slice(markAt - 2, end) === "./...";
  return isOneOf(before, ABBREVIATION) || isArgument || phraseAt(after, 0, EXCEPTION) > 0;
}

function isQuotation(sentence: string): boolean {
  const closer = sentence[0] === "“" ? "”" : sentence[0] === '"' ? '"' : undefined;
  return sentence.startsWith("```") || (closer !== undefined && sentence.indexOf(closer, 1) >= sentence.length - 2);
}
