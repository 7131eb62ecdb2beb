import type { Host } from "../host.ts";
import { hooks } from "./hooks.ts";
import { paths } from "./paths.ts";

export const claudeCode: Host = {
  id: "claude",
  title: "Claude Code",
  alias: "claude-code",
  variables: {
    folder: "CLAUDE_CONFIG_DIR",
    shell: "CLAUDECODE",
    plugin: "CLAUDE_PLUGIN_ROOT",
    project: "CLAUDE_PROJECT_DIR",
    session: "CLAUDE_CODE_SESSION_ID",
  },
  ...hooks,
  ...paths,
  // `/name` at the start.
  invokedSkills: (prompt) => (prompt.startsWith("/") ? prompt.slice(1, 200).split(/\s/, 1) : []),
  settings: () => import("./settings.ts").then(({ settings }) => settings),
  install: () => import("./install.ts").then(({ installer }) => installer),
  transcripts: () => import("./transcripts.ts").then(({ transcripts }) => transcripts),
  ask: () => import("./ask.ts").then(({ program }) => program),
};
