import { HOST_CAP_CHARACTERS } from "../../session/budget.ts";
import type { Moment } from "../../session/context.ts";
import { assembleSkills, type Delivery } from "./assemble.ts";
import { type Catalog, findSkill, openCatalog } from "./catalog/catalog.ts";
import type { Skill } from "./skill.ts";

/** The hosts' cap, less room for everything else that the hook may say. */
export const HOOK_TOKENS = HOST_CAP_CHARACTERS / 4 - 250;

/** Gives skills through a hook's context. Those that the agent still has in its context are left out. */
export async function deliverSkills(
  moment: Moment,
  catalog: Catalog,
  skills: readonly Skill[],
  by: Delivery["by"],
): Promise<void> {
  const { event, remarks } = moment;
  const keyOf = (name: string) => `skill:${name}${event.agent ? `@${event.agent.id}` : ""}`;
  const fresh = skills.filter(({ name }) => !moment.session().said.includes(keyOf(name)));
  if (by === "host" && fresh.length) {
    const names = fresh.map(({ name }) => name);
    moment.record(...names.map((skill) => ({ type: "skill-loaded" as const, skill })));
    moment.record({ type: "said", keys: names.map(keyOf) });
  }
  const due = by === "host" ? fresh.filter(({ compose }) => compose.length) : fresh;
  if (!due.length) return;
  const given = remarks.reduce((tokens, { ownBudget, text }) => tokens + (ownBudget ? text.length / 4 : 0), 0);
  const delivery = { tokens: Math.floor(HOOK_TOKENS - given), session: event.session, by };
  const { text, loaded, heldBack } = await assembleSkills(moment, catalog, due, delivery);
  for (const reason of heldBack) moment.tell(`Ingrained: ${reason}`);
  if (!text) return;
  const names = by === "host" ? [] : loaded;
  moment.say({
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
export async function deliverTriggered(moment: Moment, names: readonly string[]): Promise<void> {
  const catalog = await openCatalog(moment, "files");
  const skills = names.flatMap((name) => findSkill(catalog, name) ?? []).filter(({ manual }) => !manual);
  await deliverSkills(moment, catalog, skills, "trigger");
}
