import { join } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../../model/config.ts";
import { lazy } from "../../model/lazy.ts";
import { UserError } from "../../model/problem.ts";
import { withinTime } from "../../model/time.ts";
import { readText } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { asUrl, INDEX } from "./render.ts";
import { KINDS, openWiki, type Wiki } from "./wiki.ts";

const MATCH_LIMIT_MS = 500;
const DRIFT_LIMIT_MS = 2500;

/** The Markdown that a rule points at may match no glob, but the index links to it. */
function sourcesAmong({ folder, globs }: Wiki, paths: readonly string[]): string[] {
  const patterns = KINDS.flatMap((kind) => globs[kind]);
  const matches = picomatch(patterns.filter((glob) => !glob.startsWith("!")));
  const index = paths.some((path) => path.endsWith(".md")) ? readText(join(folder, INDEX)) : "";
  return paths.filter((path) => matches(path) || index?.includes(`../${asUrl(path)}))`));
}

/** The edited files that are sources, if a sync has anything to do. Only then are the sources read. Undefined past the time limit. */
export async function unsyncedSources(project: Project, settings: Config["wiki"], edited: readonly string[]) {
  const open = lazy(() => openWiki(project, settings));
  const sources = withinTime(MATCH_LIMIT_MS, () => sourcesAmong(open(), edited))?.value;
  if (!sources?.length) return sources;
  const { findDrift, loadPages } = await import("./plan.ts");
  try {
    const drift = withinTime(DRIFT_LIMIT_MS, () => findDrift(open(), loadPages(open()).pages))?.value;
    return drift && (drift.some((each) => each.state !== "orphaned" || !each.hasNotes) ? sources : []);
  } catch (error) {
    // The edit may have broken the source, and a sync will say where.
    if (error instanceof UserError) return sources;
    throw error;
  }
}
