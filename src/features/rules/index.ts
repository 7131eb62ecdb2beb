import type { Feature } from "../../session/feature.ts";
import { keepLast } from "../../session/state.ts";
import type { Project } from "../../store/project.ts";
import { judgeByRules, type Match } from "./enforce/matches.ts";
import { briefOnRules, checkTurnEnd, instinctsAtResult, instinctsAtStop, remindBeforeCall } from "./hooks.ts";
import type { InstinctEntry } from "./instincts/files.ts";
import { foldInstincts } from "./instincts/fold.ts";
import { rulesAtPrompt } from "./prompt.ts";

export { instinctFiles } from "./instincts/files.ts";
export type { Instinct } from "./instincts/instinct.ts";

declare module "../../model/journal.ts" {
  interface EntryKinds {
    rules: InstinctEntry;
  }
}

declare module "../../session/state.ts" {
  interface SessionState {
    /** The ids of those that the user has set aside for this session. */
    mutedRules: string[];
  }
}

declare module "../../session/judge.ts" {
  interface Judgement {
    matches?: Match[];
  }
}

export async function loadInstincts(project: Project) {
  return (await import("./instincts/store.ts")).readInstincts(project);
}

/** Team rules and instincts. Each source has a switch of its own, which `openRules` heeds. */
export const rules: Feature = {
  name: "rules",
  on: {
    "session-start": briefOnRules,
    "subagent-start": briefOnRules,
    "user-prompt-submit": rulesAtPrompt,
    "pre-tool-use": remindBeforeCall,
    "post-tool-use": instinctsAtResult,
    stop: checkTurnEnd,
    "turn-end": instinctsAtStop,
  },
  judge: judgeByRules,
  overridden(ids, subject, occasion) {
    const detail = `the user allowed \`${subject}\``;
    const instincts = ids.filter((id) => id.startsWith("inst-"));
    return instincts.map((instinct) => ({ type: "evidence", instinct, kind: "overridden", occasion, detail }));
  },
  session: {
    start: () => ({ mutedRules: [] }),
    track(state, entry) {
      if (entry.type === "instinct-mute") state.mutedRules = keepLast(state.mutedRules, [entry.instinct], 100);
    },
  },
  folds: { instincts: foldInstincts },
  commands: () => import("./commands/index.ts"),
  tools: () => import("./tools.ts"),
  inspect: () => import("./inspect.ts"),
};
