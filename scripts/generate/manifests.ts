import { description, license, version } from "../../package.json";
import { claudeSettings } from "../../src/hosts/claude-code/settings.ts";
import { codexSettings, SERVER_OPTIONS } from "../../src/hosts/codex/settings.ts";
import { hookTable, PRODUCT as name } from "../../src/hosts/hook-table.ts";
import { pluginHandler, START } from "../../src/hosts/launch.ts";

const author = { name: "Ingrained" };
const about = { name, version, description, author, license };
const flags = (host: string) => ["--host", host, "--via", "plugin"];

const claude = {
  ".claude-plugin/plugin.json": {
    ...about,
    // Not in .mcp.json, which Claude Code would also take for a server of this repository.
    mcpServers: {
      [name]: {
        command: `\${CLAUDE_PLUGIN_ROOT}/${START}`,
        args: ["${CLAUDE_PLUGIN_ROOT}/dist/mcp.cjs", "--host", "claude"],
      },
    },
  },
  ".claude-plugin/marketplace.json": {
    name,
    description,
    owner: author,
    plugins: [{ name, description, source: "./" }],
  },
  "hooks/hooks.json": {
    hooks: hookTable(claudeSettings.dialect, (script) => pluginHandler("claude", script, flags("claude"))),
  },
};

const codex = {
  ".codex-plugin/plugin.json": {
    ...about,
    skills: "./skills/",
    hooks: "./hooks/codex.json",
    mcpServers: "./.codex-plugin/mcp.json",
  },
  // Codex expands no variable in a server's arguments.
  ".codex-plugin/mcp.json": {
    mcpServers: {
      [name]: { command: `./${START}`, args: ["./dist/mcp.cjs", "--host", "codex"], cwd: ".", ...SERVER_OPTIONS },
    },
  },
  ".agents/plugins/marketplace.json": { name, plugins: [{ name, source: { source: "local", path: "./" } }] },
  "hooks/codex.json": {
    hooks: hookTable(codexSettings.dialect, (script) => pluginHandler("codex", script, flags("codex"))),
  },
};

/** The plugin and marketplace manifests of both hosts, by their path in the repository. */
export function manifestFiles(): Record<string, string> {
  const files = Object.entries({ ...claude, ...codex });
  return Object.fromEntries(files.map(([path, manifest]) => [path, `${JSON.stringify(manifest, null, 2)}\n`]));
}
