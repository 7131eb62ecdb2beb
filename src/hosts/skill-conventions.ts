import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SkillFolder } from "../features/skills/skill.ts";
import { HOSTS, type Host } from "../model/event.ts";
import { foldersUp, pathWithin, realPath } from "../store/paths.ts";
import type { Environment } from "../store/project.ts";

/** Where a host looks for a project's skills. */
export function projectSkillFolder(root: string, host: Host): string {
  return join(root, host === "claude" ? ".claude" : ".agents", "skills");
}

/** Both hosts also look in each folder between the one they work in and the project's root. The nearest comes first. */
export function nestedSkillFolders(root: string, cwd: string, env: Environment): SkillFolder[] {
  // Claude Code keeps the skills of the folder it was started in when its agent goes elsewhere.
  const starts = [cwd, env.CLAUDE_PROJECT_DIR || root].filter((start) => start !== root);
  const between = starts.flatMap((start) => [...foldersUp(realPath(start))].filter((up) => pathWithin(root, up)));
  return [...new Set(between)]
    .flatMap((folder) =>
      HOSTS.map((host) => ({ path: projectSkillFolder(folder, host), tier: "project" as const, host })),
    )
    .filter(({ path }) => existsSync(path));
}

/** The names that a prompt invokes in the host's own way: `/name` at its start, or `$name` anywhere in it. */
export function invokedSkills(host: Host, prompt: string): string[] {
  if (host === "claude") return prompt.startsWith("/") ? prompt.slice(1, 200).split(/\s/, 1) : [];
  return prompt.includes("$") ? (prompt.match(/(?<=(?:^|[\s([])\$)[a-z](?:[\w:-]{0,98}\w)?/g) ?? []).slice(0, 10) : [];
}

/** Empty unless the user keeps a host's folder somewhere else than in their home. */
export function movedHostFolders(env: Environment): string {
  return [env.CLAUDE_CONFIG_DIR, env.CODEX_HOME].join("");
}
