import type { Feature } from "../../session/feature.ts";
import { suggestConsult } from "./hooks.ts";

export const consult: Feature = {
  name: "consult",
  isOn: (config) => config.consult.suggest,
  on: {
    "user-prompt-submit": suggestConsult,
    "post-tool-use": suggestConsult,
    stop: suggestConsult,
  },
  commands: () => import("./commands/index.ts"),
};
