import { lazy } from "../model/lazy.ts";

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}

export function oneLine(text: string, length: number): string {
  const start = text.slice(0, length * 8);
  return clip(start.replace(/\s+/g, " ").trim(), length);
}

/** Four ASCII characters make about one token; in other scripts each character does. */
export function tokensIn(text: string): number {
  const ascii = text.replace(/[^ -~\n]/g, "").length;
  return Math.ceil(ascii / 4) + text.length - ascii;
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : many}`;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Two FNV-1a lanes. It names files and spots repeats; loading node:crypto would cost more than a hook's other work. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit ^ (low >>> 15), 0x85ebca6b);
  }
  return (low >>> 0).toString(36).padStart(7, "0") + (high >>> 0).toString(36).padStart(7, "0");
}

/** The line end that a file starts with. */
export function lineEndOf(text: string): string {
  return text.match(/\r\n?|\n/)?.[0] ?? "\n";
}

/** Gives new text the line ends of the file that it goes into. */
export function withLineEndsOf(original: string, added: string): string {
  return added.replaceAll("\n", lineEndOf(original));
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** For code that knows LF and CRLF. Every character keeps its place. */
export function withoutBareCr(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}

/** Runs a change that knows no bare CR. A line that it keeps ends as before, and a new one as the file's first does. */
export function keepingBareCr(text: string, change: (text: string) => string): string {
  const read = withoutBareCr(text);
  if (read === text) return change(text);
  const changed = change(read);
  if (changed === read) return text;
  const written = new Map(text.match(/[^\r\n]+(?:\r\n?|\n)/g)?.map((line) => [withoutBareCr(line), line]));
  const usual = lineEndOf(text);
  return changed.replace(/([^\r\n]*)(\r?\n|$)/g, (line, words, end) => written.get(line) ?? words + (end && usual));
}

/** Built on first use, since most hook runs never look. */
export const wordSet = (words: string) => lazy(() => new Set<string | undefined>(words.split(/\s+/)));

/** As one word of a POSIX shell. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
