import type { Feature } from "../../session/feature.ts";
import type { MemoryEntry } from "./entries.ts";
import { foldMemory } from "./fold.ts";
import { memoryAtPrompt, memoryAtStart, memoryAtSubagentStart } from "./hooks.ts";

declare module "../../model/journal.ts" {
  interface EntryKinds {
    memory: MemoryEntry;
  }
}

export const memory: Feature = {
  name: "memory",
  isOn: (config) => config.memory.enabled,
  on: {
    "session-start": memoryAtStart,
    "subagent-start": memoryAtSubagentStart,
    "user-prompt-submit": memoryAtPrompt,
  },
  folds: { memory: foldMemory },
  commands: () => import("./commands/index.ts"),
  tools: () => import("./tools.ts"),
};
