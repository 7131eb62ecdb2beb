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
