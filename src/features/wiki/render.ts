import { posix } from "node:path";
import { FileProblem } from "../../model/problem.ts";
import { oneLine, withLineEndsOf } from "../../text/plain.ts";
import { KIND_TITLES, KINDS, type Page } from "./wiki.ts";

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

function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Nothing at all when there is no content. */
function section(heading: string, content: string): string {
  return content && `## ${heading}\n\n${content}`;
}

/** A section for each kind of source, with one item for each of its pages. */
function sectionsByKind(pages: readonly Page[], itemOf: (page: Page) => string): string[] {
  return KINDS.map((kind) => section(KIND_TITLES[kind], list(pages.filter((page) => page.kind === kind).map(itemOf))));
}

function paragraphs(...parts: string[]): string {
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
    const message = "needs one ingrained:start line and then one ingrained:end line, or its notes cannot be told apart";
    throw new FileProblem({ file, line: text.slice(0, markers.at(-1)?.index).split("\n").length, message });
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

export const INDEX = "index.md";
export const ARCHITECTURE = "architecture.md";

const GIST_CHARACTERS = 140;

/** `folder` is the wiki's own, from the project's root. */
export function renderPage(page: Page, folder: string): string {
  const { path, title, summary, facts, files, headings, refersTo, referredToBy, digest } = page;
  const related = (pages: Page[]) =>
    list(pages.map((other) => `${link(other.title, path, other.path)} (${other.kind.slice(0, -1)})`));
  return paragraphs(
    `# ${asText(title)}`,
    asText(summary),
    list([
      `Source: ${files.map((file) => link(file, `${folder}/${path}`, file)).join(", ")}`,
      ...facts.map(([label, value]) => `${label}: ${asText(value)}`),
    ]),
    section("Covers", list(headings.map(asText))),
    section("Refers to", related(refersTo)),
    section("Referred to by", related(referredToBy)),
    `${link("Index", path, INDEX)} · ${link("Architecture", path, ARCHITECTURE)}`,
    `<!-- source ${digest} -->`,
  );
}

/** It holds no totals, on which any two branches that add a source would conflict. */
export function renderIndex(pages: readonly Page[], folder: string): string {
  const entry = ({ title, path, summary, files }: Page) => {
    const source = link("source", `${folder}/${INDEX}`, files.at(-1) ?? "");
    return `${link(title, INDEX, path)} (${source})${summary && `: ${asText(oneLine(summary, GIST_CHARACTERS))}`}`;
  };
  return paragraphs(
    "# Wiki",
    `One page for each agent, skill, rule and guide. ${link("Architecture", INDEX, ARCHITECTURE)} shows how they refer to each other.`,
    ...sectionsByKind(pages, entry),
  );
}

/** Past this a drawing of every page cannot be read, so only the kinds are drawn. */
const MOST_ARROWS = 60;

const isConnected = ({ refersTo, referredToBy }: Page) => refersTo.length + referredToBy.length > 0;
const linkTo = ({ title, path }: Page) => link(title, ARCHITECTURE, path);

/** Labels are file names, which hold nothing that Mermaid could take for syntax. */
function drawPages(pages: readonly Page[]): string[] {
  const node = (page: Page) => `n${pages.indexOf(page)}`;
  const groups = KINDS.flatMap((kind) => {
    const members = pages.filter((page) => page.kind === kind);
    const nodes = members.map((page) => `  ${node(page)}["${page.path.slice(kind.length + 1, -".md".length)}"]`);
    return members.length ? [`subgraph ${KIND_TITLES[kind]}`, ...nodes, "end"] : [];
  });
  return [...groups, ...pages.flatMap((page) => page.refersTo.map((target) => `${node(page)} --> ${node(target)}`))];
}

function drawKinds(pages: readonly Page[]): string[] {
  return KINDS.flatMap((from) => {
    const targets = pages.filter(({ kind }) => kind === from).flatMap(({ refersTo }) => refersTo);
    return KINDS.filter((to) => targets.some(({ kind }) => kind === to)).map(
      (to) => `${KIND_TITLES[from]} --> ${KIND_TITLES[to]}`,
    );
  });
}

export function renderArchitecture(pages: readonly Page[]): string {
  const connected = pages.filter(isConnected);
  const arrows = connected.reduce((sum, { refersTo }) => sum + refersTo.length, 0);
  const drawing = (arrows > MOST_ARROWS ? drawKinds : drawPages)(connected).map((line) => `  ${line}`);
  const referring = pages.filter(({ refersTo }) => refersTo.length);
  const references = (page: Page) => `${linkTo(page)} → ${page.refersTo.map(linkTo).join(", ")}`;
  return paragraphs(
    "# Architecture",
    `An arrow leads from a source to one that it names or links to. The ${link("index", ARCHITECTURE, INDEX)} describes each.`,
    arrows ? ["```mermaid", "flowchart LR", ...drawing, "```"].join("\n") : "",
    ...sectionsByKind(referring, references),
    section("On their own", list(pages.filter((page) => !isConnected(page)).map(linkTo))),
  );
}
