import { renameSync } from "node:fs";
import { join, posix } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Problem, UserError } from "../../model/problem.ts";
import { removeFile, statOf } from "../../store/files.ts";
import { realPath } from "../../store/paths.ts";
import { projectPath } from "../../store/project.ts";
import { writeAsOwner } from "../../store/root.ts";
import { type Drift, findDrift, loadPages, pageFile } from "./plan.ts";
import { ARCHITECTURE, INDEX } from "./render.ts";
import type { Wiki } from "./wiki.ts";

export const ARCHIVE = "archive";

export interface SyncOptions {
  dryRun?: boolean;
  /** Moves orphans that hold notes out of the way. Without it they stay where they are. */
  archive?: boolean;
}

export interface SyncReport {
  sources: number;
  /** `page` is from the project's root. */
  changes: { page: string; action: "created" | "updated" | "removed" | "archived" | "kept" }[];
  skipped: Problem[];
}

function actionFor(drift: Drift, { archive }: SyncOptions): SyncReport["changes"][number]["action"] {
  if (drift.state !== "orphaned") return drift.state === "missing" ? "created" : "updated";
  if (!drift.hasNotes) return "removed";
  return archive ? "archived" : "kept";
}

function freeArchiveFile(wiki: Wiki, path: string): string {
  for (let copy = 1; ; copy++) {
    const name = path.replace("/", "-").replace(/\.md$/, copy > 1 ? `-${copy}.md` : ".md");
    const file = pageFile(wiki, `${ARCHIVE}/${name}`);
    if (!statOf(file)) return file;
  }
}

function fix(wiki: Wiki, drift: Drift, options: SyncOptions): SyncReport["changes"][number] {
  const file = join(wiki.folder, drift.path);
  const action = actionFor(drift, options);
  const change = { page: projectPath(wiki.project, file), action };
  if (options.dryRun) return change;
  if (drift.state !== "orphaned") {
    writeAsOwner(file, () => writeFileAtomic.sync(file, drift.text, { fsync: false }));
  } else if (action === "removed") removeFile(file);
  else if (action === "archived") {
    const target = freeArchiveFile(wiki, drift.path);
    writeAsOwner(target, () => renameSync(file, target));
  }
  return change;
}

export function syncWiki(wiki: Wiki, options: SyncOptions = {}): SyncReport {
  const { pages, skipped } = loadPages(wiki);
  return { sources: pages.length, changes: findDrift(wiki, pages).map((each) => fix(wiki, each, options)), skipped };
}

/** Writes one source's page, and the pages that link to it. No other source gets a page, so no link is left dangling. */
export function ingestSource(wiki: Wiki, given: string, options: SyncOptions = {}): SyncReport {
  const source = projectPath(wiki.project, realPath(given));
  const { pages, skipped } = loadPages(wiki);
  const own = pages.filter(({ files }) => files.some((file) => file === source || file.startsWith(`${source}/`)));
  if (!own.length) {
    const skip = skipped.find(({ file }) => file === projectPath(wiki.project, given));
    if (!statOf(given))
      throw new UserError(`${source} does not exist.`, "`ingrained wiki sync` removes the page of a deleted source.");
    throw new UserError(
      `${source} ${skip?.message ?? "matches no glob in wiki.agents, wiki.skills, wiki.rules or wiki.guides"}.`,
      skip ? undefined : "Add one in .ingrained/config.yaml.",
    );
  }
  const present = pages.filter((page) => own.includes(page) || statOf(join(wiki.folder, page.path)));
  const drift = findDrift(wiki, present);
  const linked = own.flatMap((page) => [page, ...page.refersTo, ...page.referredToBy]);
  const affected = new Set([INDEX, ARCHITECTURE, ...linked.map(({ path }) => path)]);
  const linkedBefore = (text: string) => own.some(({ path }) => text.includes(`${posix.basename(path)})`));
  const due = drift.filter(
    (each) => each.state !== "orphaned" && (affected.has(each.path) || linkedBefore(each.previous)),
  );
  return { sources: own.length, changes: due.map((each) => fix(wiki, each, options)), skipped: [] };
}
