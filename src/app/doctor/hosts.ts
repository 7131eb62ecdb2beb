import { isDeepStrictEqual } from "node:util";
import { startupOutput } from "../../hosts/codex/shell.ts";
import { HOST_EVENTS } from "../../hosts/events.ts";
import { eventsOf, type PlacedHandler } from "../../hosts/hook-table.ts";
import { START } from "../../hosts/launch.ts";
import { hostHome } from "../../hosts/settings.ts";
import { readSettings, valueAt } from "../../hosts/settings-file.ts";
import type { HookSource, HostSetup } from "../../hosts/setup.ts";
import { HOOKS, type Hook, type Host } from "../../model/event.ts";
import { note, ok, problem, type Result, RUN_INIT } from "../../model/health.ts";
import { FileProblem } from "../../model/problem.ts";
import { ago } from "../../model/time.ts";
import { statOf } from "../../store/files.ts";
import type { Environment, Project } from "../../store/project.ts";
import { listSome, oneLine } from "../../text/plain.ts";
import { mainCheckout, SETTINGS } from "../install/hosts.ts";
import { tableOf } from "../install/parts.ts";
import { runtimeLink } from "../install/runtime.ts";
import { selfTest } from "./self-test.ts";

/** A hooks file in the project may have come with the clone, so only a command that `init` would write is run. */
function isFromInit(project: Project, host: Host, { event, handler }: PlacedHandler): boolean {
  return (["team", "project"] as const).some((scope) => {
    const expected = tableOf({ host, scope, local: true }, runtimeLink(project))[event]?.[0]?.hooks[0];
    return isDeepStrictEqual([handler.command, handler.args], [expected?.command, expected?.args]);
  });
}

/** What goes wrong with handlers that start Node by name, as an earlier version wrote them. */
function harmOf(host: Host, handlers: PlacedHandler[]): string | undefined {
  if (host === "claude" && handlers.some(({ handler }) => !handler.bash))
    return "also run in Copilot CLI and VS Code, where they can deny every call";
  if (process.platform !== "win32" && handlers.some(({ handler }) => !String(handler.command).includes(START)))
    return "fail when the host's PATH has no Node, or the shell prints at its start";
  return undefined;
}

function mendFor(host: Host, { plugin, handlers }: HookSource): string {
  if (plugin) return "Install the plugin again, from a built package.";
  const scope = JSON.stringify(handlers[0]?.handler).match(/--via\W+(team|user)/)?.[1];
  return scope ? `Run \`ingrained init --${scope} --host ${host}\`.` : RUN_INIT;
}

function checkSource(project: Project, env: Environment, host: Host, source: HookSource, isTwin: boolean): Result[] {
  const { file, handlers, plugin } = source;
  const settings = SETTINGS[host];
  const again = mendFor(host, source);
  const missing = eventsOf(settings.dialect).filter((event) => !handlers.some((placed) => placed.event === event));
  const harm = harmOf(host, handlers);
  const results = [
    missing.length
      ? problem("installed", `${file} lacks the hooks for ${listSome(missing)}`, again)
      : ok("installed", plugin ? `plugin ${plugin.id} ${plugin.version}, in ${file}` : `hooks in ${file}`),
    ...(harm ? [problem("handlers", `the hooks in ${file} ${harm}`, again)] : []),
  ];

  const isUsers = plugin || file === settings.userHooks(hostHome(settings, project.home, env));
  if (!isUsers && !handlers.every((placed) => isFromInit(project, host, placed)))
    return [...results, problem("self-test", `the commands in ${file} are not as init writes them here`, again)];
  if (isTwin) return results;
  const failure = selfTest(source, settings.hookShell(), env);
  return [
    ...results,
    failure
      ? problem("self-test", `self-test: ${failure}`, again)
      : ok("self-test", "self-test: every hook ran, and the guard held"),
  ];
}

function checkShell(host: Host, env: Environment): Result[] {
  const shell = SETTINGS[host].hookShell();
  const noise = startupOutput(shell, env);
  const message = `a start file of ${shell} prints "${oneLine(noise, 60)}", so notices come late or not at all`;
  return noise ? [note("shell", message, "Make it print in interactive shells only.")] : [];
}

function checkServer(project: Project, env: Environment, host: Host, sources: HookSource[]): Result {
  const settings = SETTINGS[host];
  const at = hostHome(settings, project.home, env);
  const entries = [mainCheckout(project), undefined].map((checkout) =>
    settings.server(at, { command: "", args: [] }, checkout),
  );
  try {
    const entry = entries.find(({ file, path }) => valueAt(readSettings(file), path));
    if (entry) return ok("server", `MCP server in ${entry.file}`);
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    return problem("server", error.message, "Fix that file, then run `ingrained init`.");
  }
  return sources.some(({ plugin }) => plugin)
    ? ok("server", "MCP server from the plugin")
    : note("server", "no MCP server, so the agent cannot call learn, remember, recall or skill", RUN_INIT);
}

function checkReceipts(host: Host, received: Partial<Record<Hook, number>>, now: number): Result {
  const name = (hook: Hook) => HOST_EVENTS[hook].names[0];
  const times = HOOKS.flatMap((hook) => (received[hook] ? `${name(hook)} ${ago(received[hook], now)}` : []));
  const never = HOOKS.filter((hook) => !received[hook]).map(name);
  if (!times.length)
    return note(
      "events",
      "no event received yet",
      `Start a new ${SETTINGS[host].title} session here and send a prompt.`,
    );
  return ok(
    "events",
    [`last received: ${times.join(", ")}`, ...(never.length ? [`not yet: ${never.join(", ")}`] : [])].join("; "),
  );
}

/** Codex's trust in a plugin also covers all its files, by a hash that only Codex can work out. */
function checkPluginUpdates(sources: HookSource[], received: Partial<Record<Hook, number>>, fix?: string): Result[] {
  const last = Math.max(...Object.values(received));
  const isNewer = ({ plugin, file }: HookSource) => plugin && last > 0 && (statOf(file)?.ctimeMs ?? 0) > last;
  return fix && sources.some(isNewer)
    ? [note("trust", "no event since the plugin was updated, and an update must be trusted anew", fix)]
    : [];
}

export function checkHost(
  { project, env, now }: { project: Project; env: Environment; now: number },
  host: Host,
  { sources, obstacles }: HostSetup,
  received: Partial<Record<Hook, number>> = {},
): Result[] {
  const unblocked = SETTINGS[host].stepLeft
    ? "the hooks are trusted and switched on"
    : "no setting switches the hooks off";
  const definitions = sources.map(({ handlers }) => JSON.stringify(handlers.map(({ handler }) => handler)));
  const isTwin = (index: number) => definitions.indexOf(definitions[index] ?? "") < index;
  return [
    ...sources.flatMap((source, index) => checkSource(project, env, host, source, isTwin(index))),
    ...checkShell(host, env),
    ...obstacles.map(({ message, fix, untrusted }) => problem(untrusted ? "trust" : "enabled", message, fix)),
    ...(obstacles.length ? [] : [ok("enabled", unblocked)]),
    ...checkPluginUpdates(sources, received, SETTINGS[host].stepLeft),
    checkServer(project, env, host, sources),
    checkReceipts(host, received, now),
  ];
}
