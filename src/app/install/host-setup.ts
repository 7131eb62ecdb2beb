import { join } from "node:path";
import { claudeSetup } from "../../hosts/claude-code/setup.ts";
import { codexSetup } from "../../hosts/codex/setup.ts";
import { commandLine, eventsOf } from "../../hosts/hook-table.ts";
import { hostHome } from "../../hosts/settings.ts";
import type { HookSource, HostSetup } from "../../hosts/setup.ts";
import type { Host } from "../../model/event.ts";
import { statOf } from "../../store/files.ts";
import { type Environment, installRecordFile, isEnabled, type Project } from "../../store/project.ts";
import { mainCheckout, SETTINGS } from "./hosts.ts";

const SETUPS = { claude: claudeSetup, codex: codexSetup };
/** Any one of these runs in an ordinary turn, and tells of the others itself. */
const EVERYDAY_EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

/** What the host would make of its files. Shared hooks that act only in enabled projects do not count in any other. */
export function hostSetup(project: Project, env: Environment, host: Host): HostSetup {
  const { root, home } = project;
  const checkout = mainCheckout(project) ?? root;
  const setup = SETUPS[host]({ ...hostHome(SETTINGS[host], home, env), root, checkout });
  const acts = ({ file, handlers }: HookSource) =>
    isEnabled(project) ||
    file === join(checkout, SETTINGS[host].localHooks ?? "") ||
    handlers.some(({ handler }) => !commandLine(handler).includes("--if-enabled"));
  return { ...setup, sources: setup.sources.filter(acts) };
}

export function needsTrust(project: Project, env: Environment, host: Host): boolean {
  const { sources, obstacles } = hostSetup(project, env, host);
  return !sources.length || obstacles.some(({ untrusted }) => untrusted);
}

/** The events for which Codex runs none of our handlers. */
export function skippedByCodex(project: Project, env: Environment): string[] {
  const trust = hostSetup(project, env, "codex").sources.flatMap((source) => source.trust ?? []);
  const runs = (name: string) => trust.some(({ event, trusted, disabled }) => event === name && trusted && !disabled);
  return eventsOf(SETTINGS.codex.dialect).filter((name) => !runs(name));
}

/** Why hooks that used to run here no longer do. No hook is left to say it, so the MCP server does. */
export function whyHooksStopped(project: Project, env: Environment, host: Host): string | undefined {
  const { sources } = hostSetup(project, env, host);
  // A plugin that was loaded for one run is in no settings file.
  if (!sources.length && !env.CLAUDE_PLUGIN_ROOT && statOf(installRecordFile(project)))
    return "Ingrained is off: its hooks are gone from the settings. Run `ingrained init`.";
  const trust = sources.flatMap((source) => source.trust ?? []);
  // Hooks that were never trusted may still run, under Codex's flag that passes over trust.
  const wasTrusted = trust.some(({ trusted, changed }) => trusted || changed);
  return wasTrusted && !trust.some(({ event, trusted }) => trusted && EVERYDAY_EVENTS.includes(event))
    ? "Ingrained is off: Codex skips its hooks, which are new or have changed. Trust them under /hooks in Codex."
    : undefined;
}
