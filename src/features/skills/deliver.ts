import { basename, dirname, resolve } from "node:path";
import type { ResultEntry } from "../../model/journal.ts";
import { HOST_CAP_CHARACTERS } from "../../session/budget.ts";
import type { HookContext } from "../../session/context.ts";
import { assembleSkills, type Delivery } from "./assemble.ts";
import { type Catalog, findSkill, openCatalog } from "./catalog/catalog.ts";
import type { Skill } from "./skill.ts";

/** The hosts' cap, less room for everything else that the hook may say. */
export const HOOK_TOKENS = HOST_CAP_CHARACTERS / 4 - 250;

/** Gives skills through a hook's context. Those that the agent still has in its context are left out. */
export async function deliverSkills(
  context: HookContext,
  catalog: Catalog,
  skills: readonly Skill[],
  by: Delivery["by"],
): Promise<void> {
  const { event, messages } = context;
  const keyOf = (name: string) => `skill:${name}${event.agent ? `@${event.agent.id}` : ""}`;
  const fresh = skills.filter(({ name }) => !context.session().said.includes(keyOf(name)));
  if (by === "host" && fresh.length) {
    const names = fresh.map(({ name }) => name);
    context.record(...names.map((skill) => ({ type: "skill-loaded" as const, skill })));
    context.record({ type: "said", keys: names.map(keyOf) });
  }
  const due = by === "host" ? fresh.filter(({ compose }) => compose.length) : fresh;
  if (!due.length) return;
  const given = messages.reduce((tokens, { ownBudget, text }) => tokens + (ownBudget ? text.length / 4 : 0), 0);
  const delivery = { tokens: Math.floor(HOOK_TOKENS - given), session: event.session, by };
  const { text, loaded, heldBack } = await assembleSkills(context, catalog, due, delivery);
  for (const reason of heldBack) context.tell(`Ingrained: ${reason}`);
  if (!text) return;
  const names = by === "host" ? [] : loaded;
  context.say({
    text,
    rank: "skill",
    ownBudget: true,
    entries: names.flatMap((skill) => [
      { type: "skill-loaded", skill },
      { type: "said", keys: [keyOf(skill)] },
    ]),
  });
}

/** A prompt checks only folders, so the files are checked now: a skill may since have been kept for the user alone. */
export async function deliverTriggered(context: HookContext, names: readonly string[]): Promise<void> {
  const catalog = await openCatalog(context, "files");
  const skills = names.flatMap((name) => findSkill(catalog, name) ?? []).filter(({ manual }) => !manual);
  await deliverSkills(context, catalog, skills, "trigger");
}

const MOST_ADVISED = 10;

/** The list may be JSON, JSON inside a string, or YAML's flow style. */
function advisedSkills(output: string): string[] {
  const list = output.match(/suggested_skills\W{1,8}?\[([^\]]{0,4000})\]/)?.[1]?.replace(/\\[n"]/g, '"') ?? "";
  const named = [...list.matchAll(/"(?:name|skill|id)"\s*:\s*"([^"]+)"/g)].map(([, name = ""]) => name);
  return (named.length ? named : (list.match(/[\w:.-]{1,100}/g) ?? [])).slice(0, MOST_ADVISED);
}

/** Sees a skill being loaded or answered by any other way than Ingrained's MCP tool. */
export async function noteSkillCall(
  context: HookContext<"post-tool-use">,
  { read = [], outcome }: ResultEntry,
): Promise<void> {
  const { project, event } = context;
  const { call, result } = event;
  const catalog = await openCatalog(context, "places");
  const known = (names: readonly string[]) => names.flatMap((name) => findSkill(catalog, name) ?? []);
  if (call.kind === "mcp")
    return context.record({
      type: "skill-advice",
      skills: known(advisedSkills(result.output)).map(({ name }) => name),
    });

  // The command line knows no session, and in Codex's sandbox it cannot write the state.
  const ran =
    call.kind === "shell" && call.command.match(/(?:ingrained|cli\.cjs)["']? skills (load|dismiss) ["']?([^\s"';&|]+)/);
  for (const { name: skill } of ran ? known(ran.slice(2)) : []) {
    if (ran && ran[1] === "load" && outcome !== "failure") context.record({ type: "skill-loaded", skill });
    if (ran && ran[1] === "dismiss" && outcome === "failure") context.record({ type: "skill-dismissed", skill });
  }
  if (outcome === "failure") return;
  // Codex has no tool for skills: its agent reads the file.
  const folders = read
    .filter((path) => basename(path) === "SKILL.md")
    .map((path) => dirname(resolve(project.root, path)));
  const names = call.kind === "skill" ? [call.name] : folders.map((folder) => basename(folder));
  await deliverSkills(context, catalog, known(names), "host");
}
