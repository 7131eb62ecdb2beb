import { note, problem, type Result } from "../install/doctor/check.ts";
import { checkAccess, checkErrors, checkFiles, checkStateFolder } from "../install/doctor/state.ts";
import { instinctFiles } from "../instincts/files.ts";
import { readInstinctFile } from "../instincts/store.ts";
import { messageOf, type Problem, UserError } from "../model/problem.ts";
import { plural } from "../model/text.ts";
import { teamRules } from "../pipeline/rules/team.ts";
import { save } from "../pipeline/save/save.ts";
import { readUsage, type Usage } from "../pipeline/save/usage.ts";
import type { Workspace } from "../pipeline/workspace.ts";
import { statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";

const SWITCHES = ["guard", "checkpoints", "instincts", "rules", "memory", "skills"] as const;

const failed = (name: string, error: unknown) =>
  problem(name, messageOf(error), (error instanceof UserError && error.mend) || "Mend that file, or move it away.");

/** A check that cannot be made is a finding too, and must not hide the others. */
async function tried(name: string, check: () => Result[] | Promise<Result[]>): Promise<Result[]> {
  try {
    return await check();
  } catch (error) {
    return [failed(name, error)];
  }
}

function checkConfig({ config, problems }: Workspace): Result[] {
  const off = [...SWITCHES.filter((name) => !config[name].enabled), ...(config.learning.paused ? ["learning"] : [])];
  return [
    ...checkFiles("config", "the config is valid", problems, "Mend it. Until then the last good version applies."),
    ...(off.length ? [note("config", `switched off in the config: ${off.join(", ")}`)] : []),
  ];
}

async function checkTeamRules(workspace: Workspace): Promise<Result[]> {
  const problems: Problem[] = [];
  const rules = await teamRules({ ...workspace, problems });
  const mend = "Mend it. Until then the last good version applies.";
  return rules.length || problems.length
    ? checkFiles("rules", `${plural(rules.length, "team rule")} read`, problems, mend)
    : [];
}

/** A save moves damaged lines aside, so this comes before one. */
function checkInstincts(project: Project): Result[] {
  const files = instinctFiles(project);
  const store = readInstinctFile(files.store);
  const damaged = [...store.damaged, ...readInstinctFile(files.archive).damaged];
  const sound = `the store is sound, with ${plural(store.instincts.length, "instinct")}`;
  const results = checkFiles("store", sound, damaged, "Mend or delete that line. The other lines are in force.");
  if (!statOf(files.damaged)) return results;
  const mend = `Put any that you can mend back into ${files.store}, then delete the file.`;
  return [...results, problem("store", `damaged lines of the instinct store were set aside in ${files.damaged}`, mend)];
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
    ...(await tried("rules", () => checkTeamRules(workspace))),
    ...access,
    ...state,
    ...(await tried("store", () => checkInstincts(project))),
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
