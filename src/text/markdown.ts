import { withLf } from "./plain.ts";

/** A list item's marker, with the space around it. */
export const BULLET = /^\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)/;

/** A fenced code block or an HTML comment. Lines are counted from 0, `end` excluded. */
export interface Enclosure {
  kind: "code" | "comment";
  start: number;
  end: number;
  closed: boolean;
}

const COMMENT = "<!--";
/** From this far beyond the margin, a line is indented code and never a fence. */
const CODE_INDENT = 4;
const TAB_STOP = 4;
const DEEPEST_LIST = 20;

function widthOf(text: string): number {
  let column = 0;
  for (const character of text) column += character === "\t" ? TAB_STOP - (column % TAB_STOP) : 1;
  return column;
}

export function indentOf(line: string): number {
  return widthOf(line.slice(0, line.length - line.trimStart().length));
}

/** The backticks or tildes with which this line, wherever it stands, would open a code block. */
export function fenceOf(line: string): string | undefined {
  const text = line.trimStart();
  return text[0] === "`" || text[0] === "~" ? /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(text)?.[0] : undefined;
}

/** A closing fence is at least as long as the opening one, and has nothing after it. */
function closes(line: string, opener: string, margin: number): boolean {
  if (opener === COMMENT) return line.includes("-->");
  const text = line.trim();
  return text.startsWith(opener) && text === fenceOf(text) && indentOf(line) < margin + CODE_INDENT;
}

/** Updates the margins of the open list items. Gives the line's text after any bullets, or "" for indented code. */
function enterLine(line: string, margins: number[]): string {
  const indent = indentOf(line);
  while (indent < (margins.at(-1) ?? 0)) margins.pop();
  if (indent >= (margins.at(-1) ?? 0) + CODE_INDENT) return "";
  let text = line.trimStart();
  for (let bullet = BULLET.exec(text); bullet && margins.length < DEEPEST_LIST; bullet = BULLET.exec(text)) {
    const marker = widthOf(line.slice(0, line.length - text.length) + bullet[0].trimEnd());
    text = text.slice(bullet[0].length);
    const content = widthOf(line.slice(0, line.length - text.length));
    const isCode = content > marker + CODE_INDENT;
    margins.push(isCode || !text ? marker + 1 : content);
    if (isCode) return "";
  }
  return text;
}

function enclosureAt(lines: readonly string[], start: number, opener: string, margin: number): Enclosure {
  const kind = opener === COMMENT ? "comment" : "code";
  for (let at = kind === "code" ? start + 1 : start; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (margin && at > start && line.trim() && indentOf(line) < margin) return { kind, start, end: at, closed: false };
    if (closes(line, opener, margin)) return { kind, start, end: at + 1, closed: true };
  }
  return { kind, start, end: lines.length, closed: false };
}

/**
 * The code blocks and comments outside block quotes, as CommonMark reads them. One that never closes ends with its list
 * item or with the text; with `onlyClosed`, its first line is taken for ordinary text instead.
 */
export function findEnclosures(lines: readonly string[], { onlyClosed = false } = {}): Enclosure[] {
  const found: Enclosure[] = [];
  const margins: number[] = [];
  // Saves searching the same lines again for each of many openers.
  const unclosedUntil = new Map<string, number>();
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]?.trimEnd();
    const text = line ? enterLine(line, margins) : "";
    const opener = text.startsWith(COMMENT) ? COMMENT : fenceOf(text);
    const margin = margins.at(-1) ?? 0;
    if (!opener || at < (unclosedUntil.get(opener + margin) ?? 0)) continue;
    const enclosure = enclosureAt(lines, at, opener, margin);
    if (onlyClosed && !enclosure.closed) unclosedUntil.set(opener + margin, enclosure.end);
    else {
      found.push(enclosure);
      at = enclosure.end - 1;
    }
  }
  return found;
}

/** The lines, with code blocks and comments emptied, so that line numbers stay true. */
export function proseLines(markdown: string): string[] {
  const lines = withLf(markdown).split("\n");
  for (const { kind, start, end, closed } of findEnclosures(lines)) {
    const last = lines[end - 1] ?? "";
    lines.fill("", start, end);
    if (kind === "comment" && closed) lines[end - 1] = last.slice(last.indexOf("-->") + "-->".length).trimStart();
  }
  return lines;
}

/** A code block in a prompt, where people also put a fence after their own words or at the end of the code. */
interface TypedFence {
  /** The words in front of it. */
  before: string;
  isClosedBy(line: string): boolean;
}

const mayHoldFence = (text: string) => text.includes("```") || text.includes("~~~");

export function typedFenceOf(line: string): TypedFence | undefined {
  if (!mayHoldFence(line)) return undefined;
  // Compilers underline with tildes, so these count only at the margin or after a colon.
  const { 0: opener, index } = /`{3,}|(?<=^ {0,3}|: ?)~{3,}/.exec(line) ?? { 0: "", index: 0 };
  if (!opener || line.includes(opener, index + opener.length)) return undefined;
  const isClosedBy = (later: string) => {
    const text = later.trim();
    if (text === fenceOf(text)) return closes(later, opener, indentOf(line));
    return text.startsWith(`${opener} `) || text.endsWith(opener);
  };
  return { before: line.slice(0, index), isClosedBy };
}

/** A prompt without its code blocks, those on one line included. */
export function withoutTypedCode(prompt: string): string {
  if (!mayHoldFence(prompt)) return prompt;
  const kept: string[] = [];
  let fence: TypedFence | undefined;
  for (const line of prompt.split("\n")) {
    if (!fence) {
      const words = line.replace(/(?<!`)(`{3,})[^`].*?\1/g, " ");
      fence = typedFenceOf(words);
      kept.push(fence?.before ?? words);
    } else if (fence.isClosedBy(line)) {
      kept.push(/^\s*[`~]+ (.*)/.exec(line)?.[1] ?? "");
      fence = undefined;
    }
  }
  return kept.join("\n");
}
