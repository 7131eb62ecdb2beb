import { accessSync, constants, statfsSync } from "node:fs";
import { join } from "node:path";
import { switchedOff } from "../../model/config.ts";
import { checkFiles, failed, note, ok, problem, type Result, tried } from "../../model/health.ts";
import { ago, DAY } from "../../model/time.ts";
import { inspectors } from "../../session/feature.ts";
import { save } from "../../session/save.ts";
import { readUsage, type Usage } from "../../session/usage.ts";
import type { Workspace } from "../../session/workspace.ts";
import { findObstacles } from "../../store/access.ts";
import { listFolder, statOf } from "../../store/files.ts";
import { foreignState } from "../../store/format.ts";
import { type ErrorRecord, logFile, readErrors } from "../../store/logs.ts";
import { foldersUp, realPath } from "../../store/paths.ts";
import type { Project } from "../../store/project.ts";
import { plural } from "../../text/plain.ts";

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

function checkStateFolder({ personal }: Project): Result {
  const nearest = [...foldersUp(personal)].find(statOf) ?? personal;
  if (realPath(personal) !== personal || !statOf(nearest)?.isDirectory())
    return problem("state", `${personal} is not a plain folder, so nothing is saved`, "Replace it with a folder.");
  const { bavail, blocks } = statfsSync(nearest);
  if (blocks && !bavail)
    return problem("state", `the disk of ${personal} is full, so nothing is saved`, "Free some space on it.");
  const paths = [nearest, ...listFolder(personal).map((name) => join(personal, name))];
  const stuck = paths.find((path) => !isWritable(path));
  if (!stuck) return ok("state", `the state folder ${personal} is writable`);
  const fix = `Make it yours and writable: chmod -R u+w "${stuck}"`;
  return problem("state", `${stuck} is read-only, so nothing is saved there`, fix);
}

/** What the hooks tell only once. */
function checkAccess(project: Project): Result[] {
  const foreign = foreignState(project);
  return [
    ...(foreign
      ? [note("state", `${foreign} was not made here, so it is not used`, "If it is yours, run `ingrained trust`.")]
      : []),
    ...findObstacles(project).map(({ cause, fix }) => problem("access", cause, fix)),
  ];
}

/** An error of the last day is a problem, and one of the last week a note. */
function checkErrors(project: Project, now: number): Result[] {
  const byPlace = new Map<string, { last: ErrorRecord; count: number }>();
  for (const last of readErrors(project).filter(({ at }) => now - Date.parse(at) < 7 * DAY))
    byPlace.set(last.where, { last, count: (byPlace.get(last.where)?.count ?? 0) + 1 });
  if (!byPlace.size) return [ok("errors", "no hook error and no unknown payload in the last 7 days")];
  return [...byPlace].map(([where, { last, count }]) => {
    const at = Date.parse(last.at);
    const report = now - at < DAY ? problem : note;
    const latest = `last ${ago(at, now)}: ${last.message}`;
    const clear = `Delete ${logFile(project, "errors")} once it is fixed.`;
    if (where !== "payload")
      return report(
        "errors",
        `${plural(count, "error")} in ${where}, ${latest}`,
        `The agent was not held up. ${clear}`,
      );
    const message = `${plural(count, "payload")} did not match the schema, ${latest}`;
    return report("payload", message, `The host has changed: upgrade Ingrained. ${clear}`);
  });
}

function checkConfig({ config, problems }: Workspace): Result[] {
  const off = switchedOff(config);
  return [
    ...checkFiles("config", "the config is valid", problems, "Fix it. Until then the last good version applies."),
    ...(off.length ? [note("config", `switched off in the config: ${off.join(", ")}`)] : []),
  ];
}

/** The health of the config, the team's rules and the personal state. Also tells when each event last came. */
export async function examineProject(workspace: Workspace) {
  const { project, now, newerFormat } = workspace;
  let received: Usage["received"] = {};
  if (newerFormat) return { received, results: [failed("state", newerFormat)] };
  const access = await tried("access", () => checkAccess(project));
  const state = await tried("state", () => [checkStateFolder(project)]);
  const results = [
    ...checkConfig(workspace),
    ...access,
    ...state,
    ...(await Promise.all((await inspectors(workspace)).map(({ doctor }) => doctor?.(workspace) ?? []))).flat(),
    ...(await tried("errors", () => checkErrors(project, now))),
    // Receipt times come from the journals, so those are saved first.
    ...(await tried("store", async () => {
      const failures = state[0]?.status === "ok" ? [...(await save(workspace)).values()] : [];
      received = readUsage(project).received;
      return failures.map((error) => failed("store", error));
    })),
  ];
  return { received, results };
}
