import type { Workspace } from "../../../session/workspace.ts";
import { openCache, stampOf } from "../../../store/cache.ts";
import type { Shards } from "../../../store/shards.ts";
import { isFirstTelling } from "../../../store/told.ts";
import { listSome, oneLine, plural } from "../../../text/plain.ts";
import type { Summary } from "./compile.ts";
import { teamRulesFolder } from "./files.ts";
import type { TeamRule } from "./schema.ts";

const MOST_NAMED = 10;

/** What the user has not yet heard: that the rules are in force, and each command that they name. */
function newsOf({ project }: Workspace, count: number, commands: readonly string[]): string | undefined {
  const isNew = (key: string) => {
    try {
      return isFirstTelling(project, key);
    } catch {
      return true;
    }
  };
  const shown = (command: string) => `\`${oneLine(command, 200).replace(/\p{C}/gu, "?")}\``;
  const fresh = commands.filter((command) => isNew(`team command ${command}`));
  const named = `tell the agent to run ${listSome(fresh.map(shown), MOST_NAMED)}`;
  const way = "See them with `ingrained rules list`; `rules.enabled: false` in your personal config switches them off.";
  if (!isNew("team rules")) return fresh.length ? `this repository's team rules can now ${named}. ${way}` : undefined;
  return `this repository brings ${plural(count, "team rule")}, now in force.${fresh.length ? ` They can ${named}.` : ""} ${way}`;
}

/**
 * The team's compiled rules. Unless there are only a few files, a tool call looks only at their folder, which changes when git
 * or an editor replaces one. `thorough` looks at every file, for edits made in place.
 */
export async function openTeamRules(workspace: Workspace, { thorough = false } = {}): Promise<Shards | undefined> {
  const stamp = workspace.config.rules.enabled && stampOf(teamRulesFolder(workspace.project));
  if (!stamp) return undefined;
  const shards = await openCache(workspace, {
    name: "team-rules",
    stamp,
    isCurrent: (cached) =>
      Object.entries(cached.get<Record<string, string>>(thorough ? "sources" : "fewSources") ?? {}).every(
        ([file, was]) => stampOf(file) === was,
      ),
    compile: async (previous) => (await import("./compile.ts")).compileTeamRules(workspace.project, previous),
  });
  const known = new Set(workspace.problems.map(({ file, message }) => file + message));
  const { count, commandsKey, problems } = shards.get<Summary>("summary") as Summary;
  workspace.problems.push(...problems.filter(({ file, message }) => !known.has(file + message)));
  if (count) {
    const text = () => newsOf(workspace, count, shards.get<string[]>("commands") ?? []);
    workspace.notices.push({ key: `team rules ${commandsKey}`, text });
  }
  return shards;
}

/** Every team rule that is in force. What is wrong with the files is added to `workspace.problems`. */
export async function teamRules(workspace: Workspace): Promise<TeamRule[]> {
  return (await openTeamRules(workspace, { thorough: true }))?.get<TeamRule[]>("rules") ?? [];
}
