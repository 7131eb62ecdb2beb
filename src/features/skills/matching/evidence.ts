import { extname, join } from "node:path";
import { lazy } from "../../../model/lazy.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { listFolder, readRange } from "../../../store/files.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { readOutcomes, standingOf } from "../outcomes.ts";
import { type Match, matchSkills } from "./match.ts";
import type { Request } from "./request.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt", "pom.xml", "build.gradle", "build.gradle.kts"];
const MANIFEST_BYTES = 16_384;

/** The terms of the languages and technologies that the project's top folder and the files in play show. */
export function stackOf(catalog: Catalog, root: string, filesInPlay: readonly string[]): Set<string> {
  const { files = {}, packages = {} } = catalog.get<Vocabulary["markers"]>("markers") ?? {};
  const top = listFolder(root).slice(0, 200);
  const names = new Set(
    [...top, ...filesInPlay].flatMap((path) => [path.slice(path.lastIndexOf("/") + 1), extname(path)]),
  );
  const manifests = top.filter((name) => MANIFESTS.includes(name));
  const text = manifests.map((name) => readRange(join(root, name), 0, MANIFEST_BYTES).toString("latin1")).join("\n");
  const mentioned = new Set(text.toLowerCase().split(/[^\w-]+/));
  const present = (markers: Record<string, string[]>, found: Set<string>) =>
    Object.keys(markers).flatMap((marker) => (found.has(marker) && markers[marker]) || []);
  return new Set([...present(files, names), ...present(packages, mentioned)]);
}

/** Matches on the skills' own text, helped by the project's languages, the files in play and what this user loads. */
export function matchInProject(
  { project }: Workspace,
  catalog: Catalog,
  request: Request,
  files: readonly string[],
): Match[] {
  const outcomes = lazy(() => readOutcomes(project));
  return matchSkills(catalog, request, {
    stack: lazy(() => stackOf(catalog, project.root, [...request.files, ...files])),
    loadsOf: (skill) => standingOf(outcomes(), skill)?.loads ?? 0,
  });
}
