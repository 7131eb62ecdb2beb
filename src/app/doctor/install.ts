import { spawnSync } from "node:child_process";
import { directLaunch } from "../../hosts/launch.ts";
import { HOSTS, type Hook, type Host } from "../../model/event.ts";
import { type Check, note, ok, problem, type Result, RUN_INIT } from "../../model/health.ts";
import { SECOND } from "../../model/time.ts";
import type { Environment, Project } from "../../store/project.ts";
import { RUNTIME_ROOT, VERSION } from "../../store/runtime.ts";
import { hostSetup } from "../install/host-setup.ts";
import { detectHosts } from "../install/hosts.ts";
import { readLedger } from "../install/ledger.ts";
import { inspectRuntime, runtimeLink } from "../install/runtime.ts";
import { checkHost } from "./hosts.ts";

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

export const inArea = (area: string, results: Result[]): Check[] => results.map((result) => ({ area, ...result }));

function wasInstalled(project: Project, host: Host): boolean {
  const { installs } = readLedger(project);
  return installs.some((old) => old.host === host && (old.scope === "user" || old.personal === project.personal));
}

/** Whether each host would really run Ingrained in this project. */
export function examineInstall(
  scope: { project: Project; env: Environment; now: number },
  received: Partial<Record<Host, Partial<Record<Hook, number>>>>,
): Check[] {
  const { project, env } = scope;
  const setups = HOSTS.map((host) => ({ host, setup: hostSetup(project, env, host) }));
  const sources = setups.flatMap(({ setup }) => setup.sources);
  const detected = detectHosts(project, env);
  const runtime = [
    checkNode(project, env),
    ...(sources.some(({ plugin }) => !plugin) ? [checkRuntime(project)] : []),
    ...(sources.length ? [] : [problem("installed", "Ingrained is not installed for this project", RUN_INIT)]),
    ...(env.INGRAINED_OFF ? [problem("enabled", "INGRAINED_OFF is set, so every hook does nothing", "Unset it.")] : []),
  ];
  const hosts = setups.flatMap(({ host, setup }) => {
    // The team's file is there for teammates, whether or not this user has that host.
    if (!detected.includes(host)) return inArea(host, [note("installed", "not found on this machine")]);
    if (setup.sources.length) return inArea(host, checkHost(scope, host, setup, received[host]));
    const fix = `Run \`ingrained init --host ${host}\`.`;
    const unreadable = setup.obstacles.filter(({ untrusted }) => !untrusted);
    return inArea(host, [
      !unreadable.length && wasInstalled(project, host)
        ? problem("installed", "the hooks that init put in are gone", fix)
        : note("installed", "not installed here", fix),
      ...unreadable.map((obstacle) => problem("enabled", obstacle.message, obstacle.fix)),
    ]);
  });
  return [...inArea("runtime", runtime), ...hosts];
}
