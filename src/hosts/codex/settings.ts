import { userInfo } from "node:os";
import { join } from "node:path";
import { PRODUCT } from "../hook-table.ts";
import type { HostHome, HostSettings } from "../settings.ts";

export const codexFolder = ({ home, moved }: HostHome) => moved ?? join(home, ".codex");

/** Without these the model must search for our tools, and a headless run refuses them. */
export const SERVER_OPTIONS = { default_tools_approval_mode: "approve", omit_tools_from: ["deferred"] };

/** Codex asks the user database, not SHELL, and uses bash in place of a shell that it does not know. */
function userShell(): string {
  if (process.platform === "win32") return "powershell";
  try {
    return userInfo().shell?.match(/^.*\/(?:ba|z)?sh$/)?.[0] ?? "bash";
  } catch {
    return "bash";
  }
}

export const codexSettings = {
  title: "Codex",
  variable: "CODEX_HOME",
  folderName: ".codex",
  dialect: { tools: ["Bash", "apply_patch", "[a-z_.]*spawn_agent"], lacks: ["PostToolUseFailure"] },
  readsBom: false,
  hookShell: userShell,
  userHooks: (at) => join(codexFolder(at), "hooks.json"),
  teamHooks: ".codex/hooks.json",
  userSkills: (at) => join(codexFolder(at), "skills"),
  server: (at, launch) => ({
    file: join(codexFolder(at), "config.toml"),
    format: "toml",
    path: ["mcp_servers", PRODUCT],
    value: { ...launch, ...SERVER_OPTIONS },
  }),
  stepLeft: 'Start `codex` in the project and choose "Trust all and continue". Until then Codex skips the hooks.',
} satisfies HostSettings;
