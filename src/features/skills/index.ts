import type { Feature } from "../../session/feature.ts";
import type { Workspace } from "../../session/workspace.ts";
import { skillsAtResult, skillsAtSpawn, skillsAtStart } from "./hooks.ts";
import { foldSkills } from "./outcomes.ts";
import { skillsAtPrompt } from "./prompt.ts";
import { routeSkills } from "./route.ts";
import { type SkillSession, startSkillSession, trackSkills } from "./session.ts";
import type { SkillEntry } from "./skill.ts";

declare module "../../model/journal.ts" {
  interface EntryKinds {
    skills: SkillEntry;
  }
}

declare module "../../session/state.ts" {
  interface SessionState {
    skills: SkillSession;
  }
}

export async function loadSkills(workspace: Workspace) {
  return (await import("./load.ts")).installedSkills(workspace);
}

export const skills: Feature = {
  name: "skills",
  isOn: (config) => config.skills.enabled,
  on: {
    "session-start": skillsAtStart,
    "subagent-start": routeSkills,
    "user-prompt-submit": skillsAtPrompt,
    "pre-tool-use": skillsAtSpawn,
    "post-tool-use": skillsAtResult,
  },
  session: {
    start: () => ({ skills: startSkillSession() }),
    track: (state, entry) => trackSkills(state.skills, entry),
  },
  folds: { skills: foldSkills },
  commands: () => import("./commands/index.ts"),
  tools: () => import("./tools.ts"),
};
