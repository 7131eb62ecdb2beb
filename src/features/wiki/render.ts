import { oneLine } from "../../text/plain.ts";
import { asText, link, list, paragraphs, section } from "./markdown.ts";
import { KIND_TITLES, KINDS, type Page } from "./wiki.ts";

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
    ...KINDS.map((kind) => section(KIND_TITLES[kind], list(pages.filter((page) => page.kind === kind).map(entry)))),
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
  const references = (page: Page) => `${linkTo(page)} → ${page.refersTo.map(linkTo).join(", ")}`;
  return paragraphs(
    "# Architecture",
    `An arrow leads from a source to one that it names or links to. The ${link("index", ARCHITECTURE, INDEX)} describes each.`,
    arrows ? ["```mermaid", "flowchart LR", ...drawing, "```"].join("\n") : "",
    ...KINDS.map((kind) =>
      section(
        KIND_TITLES[kind],
        list(pages.filter((page) => page.kind === kind && page.refersTo.length).map(references)),
      ),
    ),
    section("On their own", list(pages.filter((page) => !isConnected(page)).map(linkTo))),
  );
}
