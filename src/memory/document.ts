import { fingerprint } from "../model/text.ts";
import { BULLET, blocksOf, type Form } from "./blocks.ts";
import { readTags, type Tags } from "./tags.ts";
import { findViews } from "./view-block.ts";

/** A list item with what is indented under it, a paragraph, a table or a code block. */
export interface Fact {
  /** Comes from the wording alone, so it survives a move or a new tag. */
  id: string;
  /** Its lines, counted from 0, `end` excluded. */
  start: number;
  end: number;
  form: Form;
  /** Without bullet, tags and context. */
  text: string;
  context?: string;
  section?: string;
  /** The tags on the entry itself. */
  own: Tags;
  /** Those, over the tags of the headings above it. */
  tags: Tags;
}

interface Heading {
  line: number;
  depth: number;
  title: string;
  tags: Tags;
}

export interface MemoryDocument {
  /** With their line endings: joined, they are the file. */
  lines: string[];
  facts: Fact[];
  headings: Heading[];
  problems: { line: number; message: string }[];
}

export const CONTEXT_MARK = " — context: ";

export function factId(text: string): string {
  const wording = text.normalize().toLowerCase().replace(/\s+/g, " ").trim().replace(/[.!]$/, "");
  return fingerprint(wording).slice(-7);
}

/** The lines without endings. Those of the keeper's own sections are emptied, but for a rule that ends an entry. */
function visibleLines(source: string): string[] {
  const block = findViews(source);
  const hidden = block && source.slice(block.start, block.end).replace(/[^\n]/g, "");
  const text = block ? `${source.slice(0, block.start)}***${hidden}${source.slice(block.end)}` : source;
  return text
    .replace(/^\uFEFF/, "")
    .replaceAll("\u00A0", " ")
    .split("\n")
    .map((line) => line.trimEnd());
}

/** Reads by lines, so that an edit can leave every other byte as it is. */
export function parseMemory(source: string): MemoryDocument {
  const document: MemoryDocument = {
    lines: source.match(/[^\n]*\n|[^\n]+/g) ?? [],
    facts: [],
    headings: [],
    problems: [],
  };
  const lines = visibleLines(source);
  let above: Heading[] = [];

  function untag(text: string, at: number) {
    const read = readTags(text);
    document.problems.push(...read.problems.map((message) => ({ line: at + 1, message })));
    return read;
  }

  function addHeading(line: number, depth: number, written: string): void {
    const { text, tags } = untag(written, line);
    const heading = { line, depth, title: text.replace(/ #+$/, "").trim(), tags };
    above = [...above.filter((outer) => outer.depth < depth), heading];
    document.headings.push(heading);
  }

  function addFact(start: number, end: number, form: Form): void {
    const written = lines.slice(start, end).join("\n");
    const { text: body, tags: own } = form === "code" ? { text: written, tags: {} } : untag(written, start);
    const [text = "", ...context] = body.replace(BULLET, "").trim().split(CONTEXT_MARK);
    const tags = Object.assign({}, ...above.map((heading) => heading.tags), own);
    const place = { start, end, form, section: above.at(-1)?.title };
    if (text)
      document.facts.push({
        id: factId(text),
        ...place,
        text,
        context: context.join(CONTEXT_MARK) || undefined,
        own,
        tags,
      });
    // Tags alone on the line under a heading are the heading's.
    else if (form === "paragraph" && (document.facts.at(-1)?.start ?? -1) < (above.at(-1)?.line ?? -1))
      Object.assign(above.at(-1)?.tags ?? {}, own);
  }

  for (const block of blocksOf(lines)) {
    if (block.form === "heading") addHeading(block.start, block.depth, block.title);
    else addFact(block.start, block.end, block.form);
  }
  return document;
}
