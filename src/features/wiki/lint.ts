import { dirname, join } from "node:path";
import { unescape as decodeUrl } from "node:querystring";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { globSync } from "tinyglobby";
import type { Problem } from "../../model/problem.ts";
import { readText, statOf } from "../../store/files.ts";
import { isWithin } from "../../store/paths.ts";
import { projectPath } from "../../store/project.ts";
import { type Drift, findDrift, loadPages } from "./plan.ts";
import { splitPage } from "./render.ts";
import { ARCHIVE } from "./sync.ts";
import type { Wiki } from "./wiki.ts";

export interface WikiFault extends Problem {
  type: Drift["state"] | "broken-link";
  fix: string;
}

const SYNC = "Run `ingrained wiki sync`.";

function faultOf(drift: Drift, file: string): WikiFault {
  const { state: type } = drift;
  if (type === "missing") return { file, type, message: "is missing", fix: SYNC };
  if (drift.state !== "orphaned") return { file, type, message: "is stale", fix: SYNC };
  if (!drift.hasNotes) return { file, type, message: "is orphaned: it has no source", fix: SYNC };
  const fix = "Move the notes that you still need, then run `ingrained wiki sync --archive`.";
  return { file, type, message: "is orphaned: it has notes but no source", fix };
}

function linksIn(node: Nodes): { url: string; line?: number }[] {
  const own = "url" in node ? [{ url: node.url, line: node.position?.start.line }] : [];
  return "children" in node ? [...own, ...node.children.flatMap(linksIn)] : own;
}

/** Only notes are parsed: a generated block with a broken link is stale, and is reported as that. */
function brokenLinksIn({ project }: Wiki, file: string, coming: ReadonlySet<string>): WikiFault[] {
  const { before, block, after } = splitPage(file, readText(file) ?? "");
  if (!(before + after).includes("]")) return [];
  return linksIn(fromMarkdown(before + block.replace(/[^\n]+/g, "") + after)).flatMap(({ url, line }) => {
    const path = decodeUrl(url.replace(/[?#].*/, ""));
    if (!path || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(url)) return [];
    const target = join(path.startsWith("/") ? project.root : dirname(file), path);
    // On GitHub, a link such as ../../issues leaves the checkout on purpose.
    if (!isWithin(project.root, target) || coming.has(target) || statOf(target)) return [];
    const fix = "Correct or remove each broken link: they are in notes, which a sync leaves alone.";
    return {
      file: projectPath(project, file),
      line,
      type: "broken-link",
      message: `has a broken link to ${url}`,
      fix,
    };
  });
}

export function lintWiki(wiki: Wiki): WikiFault[] {
  const { project, folder } = wiki;
  const drift = findDrift(wiki, loadPages(wiki).pages);
  const coming = new Set(drift.filter(({ state }) => state === "missing").map(({ path }) => join(folder, path)));
  const written = globSync("**/*.md", { cwd: folder, ignore: [ARCHIVE], followSymbolicLinks: false }).sort();
  return [
    ...drift.map((each) => faultOf(each, projectPath(project, join(folder, each.path)))),
    ...written.flatMap((path) => brokenLinksIn(wiki, join(folder, path), coming)),
  ];
}
