import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type { SkillFolder, SkillSources } from "../../features/skills/skill.ts";
import { isWithin, realPath } from "../../store/paths.ts";
import type { Environment, Project } from "../../store/project.ts";
import { type Fields, fieldsOf, textOf } from "../adapter.ts";
import { projectSkillFolder } from "../skill-conventions.ts";
import { settingsReader } from "../skill-settings.ts";

/** A plugin can be installed for several projects and for the user. This project's own install wins. */
function installFolder(installs: unknown, roots: readonly string[]): string | undefined {
  const all = [installs].flat().map(fieldsOf);
  const isHere = ({ projectPath }: Fields) =>
    typeof projectPath === "string" && roots.some((root) => isWithin(root, realPath(projectPath)));
  return textOf((all.find(isHere) ?? all.find(({ projectPath }) => !projectPath))?.installPath);
}

export function claudeSkillSources({ root, home, repository }: Project, env: Environment): SkillSources {
  const user = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const local = join(root, ".claude");
  const { read, settings, problems } = settingsReader(parse);
  const layers = [join(user, "settings.json"), join(local, "settings.json"), join(local, "settings.local.json")];
  const enabled: Fields = Object.assign({}, ...layers.map((file) => fieldsOf(read(file).enabledPlugins)));
  const installed = fieldsOf(read(join(user, "plugins", "installed_plugins.json")).plugins);
  const skills: SkillFolder[] = [
    { path: projectSkillFolder(root, "claude"), tier: "project", host: "claude" },
    { path: join(user, "skills"), tier: "user", host: "claude" },
  ];
  const agents = [join(local, "agents"), join(user, "agents")];
  const roots = repository ? [root, dirname(repository.commonDir)] : [root];
  for (const [id, installs] of Object.entries(installed)) {
    const folder = enabled[id] && installFolder(installs, roots);
    if (typeof folder !== "string") continue;
    const manifest = read(join(folder, ".claude-plugin", "plugin.json"));
    const plugin = textOf(manifest.name) ?? id.split("@")[0];
    const named = ["skills", manifest.skills].flat().flatMap((path) => textOf(path) ?? []);
    for (const path of new Set(named.map((each) => resolve(folder, each))))
      if (isWithin(folder, path)) skills.push({ path, tier: "plugin", host: "claude", plugin });
    agents.push(join(folder, "agents"));
  }
  return { skills, agents, disabled: [], settings, problems };
}
