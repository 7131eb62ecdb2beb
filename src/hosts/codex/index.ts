import { fieldsOf, textOf } from "../fields.ts";
import type { Host } from "../host.ts";
import { hooks, trust } from "./hooks.ts";
import { paths } from "./paths.ts";

export const codex: Host = {
  id: "codex",
  title: "Codex",
  variables: { folder: "CODEX_HOME", shell: "CODEX_THREAD_ID", plugin: "PLUGIN_ROOT" },
  ...hooks,
  ...paths,
  trust,
  // `$name` anywhere.
  invokedSkills: (prompt) =>
    prompt.includes("$") ? (prompt.match(/(?<=(?:^|[\s([])\$)[a-z](?:[\w:-]{0,98}\w)?/g) ?? []).slice(0, 10) : [],
  readServerCall: (meta) => ({
    folder: Object.keys(fieldsOf(fieldsOf(meta["x-codex-turn-metadata"]).workspaces))[0],
    session: textOf(meta.sessionId),
  }),
  settings: () => import("./settings.ts").then(({ settings }) => settings),
  install: () => import("./install.ts").then(({ installer }) => installer),
  transcripts: () => import("./transcripts.ts").then(({ transcripts }) => transcripts),
  ask: () => import("./ask.ts").then(({ program }) => program),
};
