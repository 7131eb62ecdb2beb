import { posix } from "node:path";
import { FileProblem } from "../../model/problem.ts";
import { withLineEndsOf } from "../../text/plain.ts";

/** Keeps a source's words as text on one line. Its `code` stays code, and nothing else in it is markup. */
export function asText(words: string): string {
  return words
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/(`[^`]+`)(?!`)|[\\`*_[\]<>&~|#$]/g, (found, code) => code ?? `\\${found}`)
    .replace(/^(\d*)([-+=]|(?<=\d)[.)])/, "$1\\$2");
}

/** `encodeURIComponent` leaves these, and they would end a Markdown link. */
const BRACKETS: Record<string, string> = { "(": "%28", ")": "%29" };

export function asUrl(path: string): string {
  return path.replace(/[\s%()<>#?&:\\`]/g, (character) => BRACKETS[character] ?? encodeURIComponent(character));
}

/** `from` is the page that holds the link. Both paths start at the same folder. */
export function link(words: string, from: string, to: string): string {
  return `[${asText(words)}](${asUrl(posix.relative(`/${posix.dirname(from)}`, `/${to}`))})`;
}

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Nothing at all when there is no content. */
export function section(heading: string, content: string): string {
  return content && `## ${heading}\n\n${content}`;
}

export function paragraphs(...parts: string[]): string {
  return parts.filter(Boolean).join("\n\n");
}

const START = "<!-- ingrained:start: `ingrained wiki sync` rewrites this block. Put notes above or below it. -->";
const END = "<!-- ingrained:end -->";
const MARKER = /(?<=^\uFEFF?)<!-- ingrained:(start|end)\b.*-->/gm;

/** A page's text in three parts. `block` includes its markers, and is empty on a page written by hand. */
export function splitPage(file: string, text: string): { before: string; block: string; after: string } {
  const markers = [...text.matchAll(MARKER)];
  const [start, end] = markers;
  if (!start) return { before: text, block: "", after: "" };
  if (!end || markers.map(([, which]) => which).join() !== "start,end") {
    throw new FileProblem({
      file,
      line: text.slice(0, markers.at(-1)?.index).split("\n").length,
      message: "needs one ingrained:start line and then one ingrained:end line, or its notes cannot be told apart",
    });
  }
  const stop = end.index + end[0].length;
  return { before: text.slice(0, start.index), block: text.slice(start.index, stop), after: text.slice(stop) };
}

/** Every byte outside the block is kept, and the block takes the page's own line ends. */
export function withBlock(file: string, text: string, content: string): string {
  const { before, block, after } = splitPage(file, text);
  const fresh = `${START}\n\n${content}\n\n${END}`;
  if (block.replaceAll("\r\n", "\n") === fresh) return text;
  if (block) return before + withLineEndsOf(text, fresh) + after;
  const gap = text.endsWith("\n") ? "\n" : "\n\n";
  return text + withLineEndsOf(text, `${text && gap}${fresh}\n`);
}
