import { NO_SESSION } from "../../model/journal.ts";
import { UserError } from "../../model/problem.ts";
import { applyChange, save } from "../../session/save.ts";
import type { Workspace } from "../../session/workspace.ts";
import { attempt } from "../../store/logs.ts";
import { assembleSkills } from "./assemble.ts";
import { allSkills, openCatalog } from "./catalog/catalog.ts";
import { requireSkill } from "./catalog/require-skill.ts";
import { isCooling, isMutedForGood, readOutcomes } from "./outcomes.ts";
import type { Skill } from "./skill.ts";

/** A tool's result is not held to the hooks' cap. Codex cuts one at about 10,000 tokens. */
const TOOL_RESULT_TOKENS = 9000;

/** Every skill of both hosts, nearest tier first, one for each name. */
export async function installedSkills(workspace: Workspace): Promise<Skill[]> {
  return allSkills(await openCatalog(workspace, "files")).map(({ stamp: _, offered: __, ...skill }) => skill);
}

/** The skill in full, with a summary of each skill that it composes. Loading answers a pending suggestion. */
export async function loadSkill(
  workspace: Workspace,
  name: string,
  { session = NO_SESSION, by }: { session?: string; by: "agent" | "user" },
): Promise<string> {
  if (!workspace.config.skills.enabled)
    throw new UserError("Skills are switched off.", "Set skills.enabled to true in config.yaml.");
  const catalog = await openCatalog(workspace, "files");
  const skill = requireSkill(catalog, name);
  if (skill.manual && by === "agent")
    throw new UserError(`Only the user may invoke the skill "${skill.name}".`, "Ask them to run it themselves.");
  const { text, heldBack } = await assembleSkills(workspace, catalog, [skill], {
    tokens: TOOL_RESULT_TOKENS,
    session,
    by,
  });
  if (heldBack[0]) throw new UserError(heldBack[0], `Review ${skill.path}, and reword or remove that text.`);
  // A sandboxed agent can read the state but not write it, and must still get its skill.
  if (!workspace.dryRun)
    await attempt(workspace.project, "skills", () =>
      applyChange(workspace, "skills", [{ type: "skill-loaded", skill: skill.name }], session),
    );
  return text;
}

/** Returns the skill's name as the index has it. */
export async function dismissSkill(
  workspace: Workspace,
  name: string,
  { session }: { session?: string } = {},
): Promise<string> {
  const skill = requireSkill(await openCatalog(workspace, "places"), name).name;
  if (!workspace.dryRun) await applyChange(workspace, "skills", [{ type: "skill-dismissed", skill }], session);
  return skill;
}

/** Lifts the mute of one skill, or of all. Returns the skills that were muted. */
export async function unmuteSkills(workspace: Workspace, name?: string): Promise<string[]> {
  const { project, now, config } = workspace;
  await save(workspace);
  const { standings } = readOutcomes(project);
  // A skill that has since been removed is still known by its standing.
  const wanted =
    name &&
    (standings.find(({ skill }) => skill === name)?.skill ??
      requireSkill(await openCatalog(workspace, "files"), name).name);
  const chosen = standings.filter(({ skill, strikes }) => strikes && (!wanted || skill === wanted));
  if (chosen.length)
    await applyChange(
      workspace,
      "skills",
      chosen.map(({ skill }) => ({ type: "skill-unmuted", skill })),
    );
  return chosen
    .filter((standing) => isMutedForGood(standing) || isCooling(standing, now, config.proactive_suggestions))
    .map(({ skill }) => skill);
}
