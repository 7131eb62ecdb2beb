import { accessSync, constants, statfsSync } from "node:fs";
import { join } from "node:path";
import { describeProblem, type Problem } from "../../model/problem.ts";
import { plural } from "../../model/text.ts";
import { ago, DAY } from "../../model/time.ts";
import { findObstacles } from "../../store/access.ts";
import { listFolder, statOf } from "../../store/files.ts";
import { foreignState } from "../../store/format.ts";
import { type ErrorRecord, logFile, readErrors } from "../../store/logs.ts";
import { foldersUp, realPath } from "../../store/paths.ts";
import type { Project } from "../../store/project.ts";
import { note, ok, problem, type Result } from "./check.ts";

const OWNER_WRITES = 0o200;

/** The mode is looked at too, because root may write anywhere while the user who runs the host may not. */
function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return Boolean((statOf(path)?.mode ?? OWNER_WRITES) & OWNER_WRITES);
  } catch {
    return !statOf(path);
  }
}

export function checkStateFolder({ personal }: Project): Result {
  const nearest = [...foldersUp(personal)].find(statOf) ?? personal;
  if (realPath(personal) !== personal || !statOf(nearest)?.isDirectory())
    return problem("state", `${personal} is not a plain folder, so nothing is saved`, "Replace it with a folder.");
  const { bavail, blocks } = statfsSync(nearest);
  if (blocks && !bavail)
    return problem("state", `the disk of ${personal} is full, so nothing is saved`, "Free some space on it.");
  const paths = [nearest, ...listFolder(personal).map((name) => join(personal, name))];
  const stuck = paths.find((path) => !isWritable(path));
  return stuck
    ? problem(
        "state",
        `${stuck} is read-only, so nothing is saved there`,
        `Make it yours and writable: chmod -R u+w "${stuck}"`,
      )
    : ok("state", `the state folder ${personal} is writable`);
}

/** What the hooks tell only once. */
export function checkAccess(project: Project): Result[] {
  const foreign = foreignState(project);
  return [
    ...(foreign
      ? [note("state", `${foreign} was not made here, so it is not used`, "If it is yours, run `ingrained trust`.")]
      : []),
    ...findObstacles(project).map(({ cause, fix }) => problem("access", cause, fix)),
  ];
}

export function checkFiles(name: string, sound: string, problems: Problem[], mend: string): Result[] {
  return problems.length ? problems.map((found) => problem(name, describeProblem(found), mend)) : [ok(name, sound)];
}

/** An error of the last day is a problem, and one of the last week a note. */
export function checkErrors(project: Project, now: number): Result[] {
  const byPlace = new Map<string, { last: ErrorRecord; count: number }>();
  for (const last of readErrors(project).filter(({ at }) => now - Date.parse(at) < 7 * DAY))
    byPlace.set(last.where, { last, count: (byPlace.get(last.where)?.count ?? 0) + 1 });
  if (!byPlace.size) return [ok("errors", "no hook error and no unknown payload in the last 7 days")];
  return [...byPlace].map(([where, { last, count }]) => {
    const at = Date.parse(last.at);
    const report = now - at < DAY ? problem : note;
    const latest = `last ${ago(at, now)}: ${last.message}`;
    const clear = `Delete ${logFile(project, "errors")} once it is mended.`;
    return where === "payload"
      ? report(
          "payload",
          `${plural(count, "payload")} did not match the schema, ${latest}`,
          `The host has changed: upgrade Ingrained. ${clear}`,
        )
      : report("errors", `${plural(count, "error")} in ${where}, ${latest}`, `The agent was not held up. ${clear}`);
  });
}
