import { join } from "node:path";
import { describeProblem, FileProblem, type Problem, UserError } from "../../model/problem.ts";
import { listFolder, readText } from "../../store/files.ts";
import { realPath } from "../../store/paths.ts";
import { projectPath } from "../../store/project.ts";
import { linkPages, placePages } from "./pages.ts";
import { ARCHITECTURE, INDEX, renderArchitecture, renderIndex, renderPage, splitPage, withBlock } from "./render.ts";
import { findSourceFiles, readSources } from "./sources.ts";
import { KINDS, type Page, type Wiki } from "./wiki.ts";

/** How a page differs from what the sources call for. `path` is from the wiki's folder. */
export type Drift =
  | { state: "missing" | "stale"; path: string; text: string; previous: string }
  | { state: "orphaned"; path: string; hasNotes: boolean };

/** Names every file at fault, so that one run tells all that there is to fix. */
function mapFiles<T, R>({ project }: Wiki, items: readonly T[], work: (item: T) => R[]): R[] {
  const faults: string[] = [];
  const results = items.flatMap((item) => {
    try {
      return work(item);
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      faults.push(describeProblem({ ...error.problem, file: error.problem.file.replace(join(project.root, "/"), "") }));
      return [];
    }
  });
  if (faults.length) throw new UserError(faults.join("\n"), "The wiki is left as it is until that is fixed.");
  return results;
}

/** Where a page lives. A link there could lead a write to any file, so it is refused. */
export function pageFile({ folder }: Wiki, path: string): string {
  const file = join(folder, path);
  if (realPath(file).toLowerCase() !== file.toLowerCase())
    throw new FileProblem({ file, message: "is behind a link; replace the link with a real file or folder" });
  return file;
}

/** The pages that the sources call for, not yet linked to each other. */
export function loadPages(wiki: Wiki): { pages: Page[]; skipped: Problem[] } {
  const { files, skipped } = findSourceFiles(wiki);
  return { pages: placePages(mapFiles(wiki, files, (file) => readSources(wiki.project, file))), skipped };
}

function orphansBeside(wiki: Wiki, pages: readonly Page[]): Drift[] {
  // Some file systems take a name in another letter case or Unicode form for the same file.
  const wanted = new Set(pages.map(({ path }) => path));
  const present = KINDS.flatMap((kind) => listFolder(join(wiki.folder, kind)).map((name) => `${kind}/${name}`));
  const strays = present.filter((path) => path.endsWith(".md") && !wanted.has(path.normalize().toLowerCase())).sort();
  return mapFiles(wiki, strays, (path): Drift[] => {
    const file = pageFile(wiki, path);
    const { before, block, after } = splitPage(file, readText(file) ?? "");
    return [{ state: "orphaned", path, hasNotes: !block || Boolean((before + after).trim()) }];
  });
}

/** Compares the wiki with its sources, and changes nothing. */
export function findDrift(wiki: Wiki, pages: readonly Page[]): Drift[] {
  linkPages(pages);
  const folder = projectPath(wiki.project, wiki.folder);
  const wanted = [
    ...pages.map((page) => ({ path: page.path, content: renderPage(page, folder) })),
    { path: ARCHITECTURE, content: renderArchitecture(pages) },
    { path: INDEX, content: renderIndex(pages, folder) },
  ];
  const outdated = mapFiles(wiki, wanted, ({ path, content }): Drift[] => {
    const file = pageFile(wiki, path);
    const previous = readText(file, { keepBom: true });
    const text = withBlock(file, previous ?? "", content);
    const state = previous === undefined ? "missing" : "stale";
    return text === previous ? [] : [{ state, path, text, previous: previous ?? "" }];
  });
  return [...outdated, ...orphansBeside(wiki, pages)];
}
