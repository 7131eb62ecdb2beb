import { join, sep } from "node:path";
import { PRODUCT } from "../hook-table.ts";
import type { HostHome, HostSettings } from "../settings.ts";

export const claudeFolder = ({ home, moved }: HostHome) => moved ?? join(home, ".claude");

export const claudeSettings = {
  title: "Claude Code",
  variable: "CLAUDE_CONFIG_DIR",
  folderName: ".claude",
  dialect: {
    tools: "Bash Monitor PowerShell Read Write Edit MultiEdit NotebookEdit Skill Agent Task ExitWorktree".split(" "),
    lacks: [],
  },
  readsBom: true,
  hookShell: () => (process.platform === "win32" ? "powershell" : "/bin/sh"),
  userHooks: (at) => join(claudeFolder(at), "settings.json"),
  teamHooks: ".claude/settings.json",
  localHooks: ".claude/settings.local.json",
  userSkills: (at) => join(claudeFolder(at), "skills"),
  // The entry that `claude mcp add` would write. The host ignores servers in settings.local.json.
  server: ({ home, moved }, launch, checkout) => ({
    file: join(moved ?? home, ".claude.json"),
    format: "json",
    path: [...(checkout ? ["projects", checkout.replaceAll(sep, "/")] : []), "mcpServers", PRODUCT],
    value: { type: "stdio", ...launch },
  }),
} satisfies HostSettings;
