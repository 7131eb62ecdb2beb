import { spawnSync } from "node:child_process";
import { directLaunch } from "../../hosts/launch.ts";
import { SECOND } from "../../model/time.ts";
import type { Environment, Project } from "../../store/project.ts";
import { RUNTIME_ROOT, VERSION } from "../../store/runtime.ts";
import { inspectRuntime, runtimeLink } from "../runtime.ts";
import { note, ok, problem, type Result, RUN_INIT } from "./check.ts";

/** Asks for a Node in the way that the hooks do. */
export function checkNode({ root }: Project, env: Environment): Result {
  const { command, args } = directLaunch(RUNTIME_ROOT, ["--print", 'process.version + " in " + process.execPath']);
  const run = spawnSync(command, args, { cwd: root, env, encoding: "utf8", timeout: 10 * SECOND });
  return run.status === 0
    ? ok("node", `the hooks run on Node ${run.stdout.trim()}`)
    : problem("node", "the hooks find no Node 20 or later", "Install one, then run `ingrained init`.");
}

export function checkRuntime(project: Project): Result {
  const { version, intact, current } = inspectRuntime(project);
  const link = runtimeLink(project);
  if (!version) return problem("runtime", `the runtime in ${link} is missing, so no hook can run`, RUN_INIT);
  if (!intact) return problem("runtime", `files of the runtime in ${link} are missing or changed`, RUN_INIT);
  return current
    ? ok("runtime", `version ${version} in ${link}`)
    : note("runtime", `the hooks run version ${version}, another build than this command (${VERSION})`, RUN_INIT);
}
