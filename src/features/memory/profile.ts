import { extname, isAbsolute } from "node:path";
import type { Entry, ResultEntry, RunKind } from "../../model/journal.ts";
import { oneLine } from "../../text/plain.ts";

interface Tally {
  name: string;
  count: number;
  lastAt: number;
}

export interface AgentTally extends Tally {
  /** A task shows as a start, as a spawn's result, or as both. `count` is the larger of the two. */
  starts: number;
  spawns: number;
  succeeded: number;
  failed: number;
  models: Tally[];
}

export interface ProvenCommand extends Tally {
  run: RunKind;
}

/** Cumulative counts, from which the generated sections of MEMORY.md are rendered. */
export interface Profile {
  agents: AgentTally[];
  skills: Tally[];
  extensions: Tally[];
  folders: Tally[];
  commands: ProvenCommand[];
  overrides: { at: number; rules: string[]; subject: string }[];
  corrections: number;
}

const MOST_TALLIES = 60;
const MOST_OVERRIDES = 5;
const LONGEST_COMMAND = 120;

export function startProfile(): Profile {
  return { agents: [], skills: [], extensions: [], folders: [], commands: [], overrides: [], corrections: 0 };
}

export function mostUsed<T extends Tally>(tallies: readonly T[], most: number): T[] {
  return tallies.toSorted((a, b) => b.count - a.count || b.lastAt - a.lastAt).slice(0, most);
}

/** A full list drops its least used name, never the newcomer, which could otherwise not begin to count. */
function find<T extends Tally>(tallies: T[], fresh: T): T {
  const known = tallies.find(({ name }) => name === fresh.name);
  if (known) return Object.assign(known, { lastAt: Math.max(known.lastAt, fresh.lastAt) });
  if (tallies.length >= MOST_TALLIES) tallies.splice(0, tallies.length, ...mostUsed(tallies, MOST_TALLIES - 1));
  tallies.push(fresh);
  return fresh;
}

function count(tallies: Tally[], name: string, lastAt: number): void {
  find(tallies, { name, count: 0, lastAt }).count++;
}

function countTask(profile: Profile, seenAs: "starts" | "spawns", name: string, at: number, model?: string) {
  const fresh = { name, count: 0, lastAt: at, starts: 0, spawns: 0, succeeded: 0, failed: 0, models: [] };
  const agent = find<AgentTally>(profile.agents, fresh);
  agent[seenAs]++;
  agent.count = Math.max(agent.starts, agent.spawns);
  if (model) count(agent.models, model, at);
  return agent;
}

/** The command as one would run it again from the root. After a pipe or a `;` its exit code proves nothing. */
export function provenCommand({ command, run, outcome, folder }: ResultEntry): string | undefined {
  if (!run || !command || outcome !== "success" || command.length > LONGEST_COMMAND) return undefined;
  const bare = command.replaceAll(" 2>&1", "").trim();
  if (/[|;<>`\n]|\[REDACTED]|&$/.test(bare) || (folder && isAbsolute(folder))) return undefined;
  const here = bare.replace(/^cd +(?:"[^"]*"|'[^']*'|\S+) +&& +/, "");
  return folder ? `cd ${folder.includes(" ") ? `"${folder}"` : folder} && ${here}` : here;
}

/** For each kind, the command that runs the whole of it rather than one file or case. */
export function bestCommands({ commands }: Profile): ProvenCommand[] {
  const narrow = ({ name }: Tally) =>
    Number(/\S\.[a-z]{1,4}\b|::| -[kt] | --?(?:run|grep|filter)[ =]\w|^cd /.test(name));
  const ranked = mostUsed(commands, MOST_TALLIES).sort((a, b) => narrow(a) - narrow(b));
  return (["build", "test", "lint"] as const).flatMap((kind) => ranked.find(({ run }) => run === kind) ?? []);
}

function countResult(profile: Profile, result: ResultEntry, at: number): void {
  const { spawned, outcome, edited = [], run } = result;
  if (spawned && outcome !== "cancelled") {
    const agent = countTask(profile, "spawns", spawned.type, at, spawned.model);
    if (outcome === "success") agent.succeeded++;
    if (outcome === "failure") agent.failed++;
  }
  for (const path of outcome === "success" ? edited.filter((file) => !isAbsolute(file)) : []) {
    const folder = path.split("/").slice(0, -1).slice(0, 2).join("/");
    if (extname(path)) count(profile.extensions, extname(path).slice(1).toLowerCase(), at);
    if (folder) count(profile.folders, folder, at);
  }
  const name = provenCommand(result);
  if (name && run) find(profile.commands, { name, run, count: 0, lastAt: at }).count++;
}

export function addToProfile(profile: Profile, entry: Entry): void {
  const { at } = entry;
  if (entry.type === "prompt" && entry.correction) profile.corrections++;
  if (entry.type === "result") countResult(profile, entry, at);
  if (entry.type === "subagent-start" && entry.agent) countTask(profile, "starts", entry.agent, at, entry.model);
  if (entry.type === "skill-loaded") count(profile.skills, entry.skill, at);
  if (entry.type === "override") {
    const override = { at, rules: entry.rules, subject: oneLine(entry.subject, 100) };
    profile.overrides = [...profile.overrides, override].sort((a, b) => a.at - b.at).slice(-MOST_OVERRIDES);
  }
}
