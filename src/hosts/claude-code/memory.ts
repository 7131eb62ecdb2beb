import { basename, dirname, isAbsolute, join } from "node:path";
import { MEMORY_SCOPES } from "../../features/memory/entries.ts";
import { listFolder, readRange, readText, statOf } from "../../store/files.ts";
import type { Environment, Project } from "../../store/project.ts";
import { fieldsOf, textOf } from "../adapter.ts";
import type { MemoryLayout } from "../memory-layout.ts";

const FRONT_MATTER_BYTES = 16 * 1024;
const DEEPEST_DEFINITION = 3;

const claudeHome = ({ home }: Project, env: Environment) => env.CLAUDE_CONFIG_DIR || join(home, ".claude");

function chosenFolder(settings: string): string | undefined {
  try {
    return textOf(fieldsOf(JSON.parse(readText(settings) ?? "{}")).autoMemoryDirectory);
  } catch {
    return undefined;
  }
}

/** Worktrees share the main checkout's folder. Committed settings are not asked: a clone could name any folder. */
function nativeFolder(project: Project, env: Environment): string {
  const common = project.repository?.commonDir;
  const checkout = common && basename(common) === ".git" ? dirname(common) : project.root;
  const chosen = [join(checkout, ".claude", "settings.local.json"), join(claudeHome(project, env), "settings.json")]
    .map((settings) => chosenFolder(settings)?.replace(/^~(?=\/)/, () => project.home))
    .find((folder) => folder && isAbsolute(folder));
  return chosen ?? join(claudeHome(project, env), "projects", checkout.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
}

function definitionsIn(folder: string, depth = DEEPEST_DEFINITION): string[] {
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name);
    if (name.endsWith(".md")) return path;
    return depth && statOf(path)?.isDirectory() ? definitionsIn(path, depth - 1) : [];
  });
}

function field(definition: string, name: string): string | undefined {
  const [, frontMatter = ""] = definition.split(/^\uFEFF?---\s*$/m, 2);
  return new RegExp(`^${name}:[ \\t]*["']?([^\\s"']+)`, "m").exec(frontMatter)?.[1];
}

export const claudeCodeMemory: MemoryLayout = {
  shellVariable: "CLAUDECODE",
  instructionFiles(project, env) {
    const own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].map((name) => join(project.root, name));
    const importsAgents = readRange(join(project.root, "CLAUDE.md"), 0, FRONT_MATTER_BYTES).includes("@AGENTS.md");
    return [
      ...own,
      ...(importsAgents ? [join(project.root, "AGENTS.md")] : []),
      join(claudeHome(project, env), "CLAUDE.md"),
    ];
  },
  injectedFiles: (project, env) => [join(nativeFolder(project, env), "MEMORY.md")],
  nativeFolder,
  agentFolders: (project, env) => ({
    local: join(project.root, ".claude", "agent-memory-local"),
    project: join(project.root, ".claude", "agent-memory"),
    user: join(claudeHome(project, env), "agent-memory"),
  }),
  loadedScopes(agentType, project, env) {
    // A plugin's definition is out of sight, and its memory folder exists because the host made it.
    if (agentType.includes(":")) return MEMORY_SCOPES;
    for (const folder of [join(project.root, ".claude"), claudeHome(project, env)]) {
      for (const file of definitionsIn(join(folder, "agents"))) {
        const definition = readRange(file, 0, FRONT_MATTER_BYTES).toString();
        if (field(definition, "name") === agentType)
          return MEMORY_SCOPES.filter((scope) => scope === field(definition, "memory"));
      }
    }
    return [];
  },
};
