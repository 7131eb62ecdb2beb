import { HOSTS, type Hook, type Host } from "../../model/event.ts";
import type { Environment, Project } from "../../store/project.ts";
import { hostSetup } from "../host-setup.ts";
import { detectHosts } from "../hosts.ts";
import { readLedger } from "../ledger.ts";
import { type Check, note, problem, type Result, RUN_INIT } from "./check.ts";
import { checkHost } from "./hosts.ts";
import { checkNode, checkRuntime } from "./runtime.ts";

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
    const mend = `Run \`ingrained init --host ${host}\`.`;
    const unreadable = setup.obstacles.filter(({ untrusted }) => !untrusted);
    return inArea(host, [
      !unreadable.length && wasInstalled(project, host)
        ? problem("installed", "the hooks that init put in are gone", mend)
        : note("installed", "not installed here", mend),
      ...unreadable.map((obstacle) => problem("enabled", obstacle.message, obstacle.mend)),
    ]);
  });
  return [...inArea("runtime", runtime), ...hosts];
}
