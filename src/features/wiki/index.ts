import type { Feature } from "../../session/feature.ts";
import { remindOfWiki } from "./hooks.ts";

export const wiki: Feature = {
  name: "wiki",
  isOn: (config) => config.wiki.enabled,
  on: {
    stop: remindOfWiki,
  },
  commands: () => import("./commands/index.ts"),
};
