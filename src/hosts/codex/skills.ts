import { dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";
import type { SkillFolder, SkillSources } from "../../features/skills/skill.ts";
import { listFolder, readRange, statOf } from "../../store/files.ts";
import { isWithin } from "../../store/paths.ts";
import type { Environment, Project } from "../../store/project.ts";
import { type Fields, fieldsOf, textOf } from "../adapter.ts";
import { projectSkillFolder } from "../skill-conventions.ts";
import { settingsReader } from "../skill-settings.ts";

/** Earlier versions of a plugin can stay in the cache. */
function newestIn(folder: string): string | undefined {
  const versions = statOf(folder)?.isDirectory() ? listFolder(folder).map((name) => join(folder, name)) : [];
  return versions.sort((a, b) => (statOf(b)?.mtimeMs ?? 0) - (statOf(a)?.mtimeMs ?? 0))[0];
}

export function codexSkillSources({ root, home }: Project, env: Environment): SkillSources {
  const user = env.CODEX_HOME || join(home, ".codex");
  const { read, settings, problems } = settingsReader(parse);
  const manifests = settingsReader(JSON.parse);
  const layers = [user, join(root, ".codex")].map((folder) => read(join(folder, "config.toml")));
  const skills: SkillFolder[] = [
    { path: projectSkillFolder(root, "codex"), tier: "project", host: "codex" },
    { path: join(root, ".codex", "skills"), tier: "project", host: "codex" },
    { path: join(home, ".agents", "skills"), tier: "user", host: "codex" },
    { path: join(user, "skills"), tier: "user", host: "codex" },
  ];
  const plugins: Fields = Object.assign({}, ...layers.map((layer) => fieldsOf(layer.plugins)));
  for (const [id, options] of Object.entries(plugins)) {
    const [plugin, marketplace] = id.split("@");
    if (!plugin || !marketplace || fieldsOf(options).enabled === false) continue;
    const cache = join(user, "plugins", "cache", marketplace, plugin);
    if (!isWithin(user, cache)) continue;
    settings.push(cache);
    const folder = newestIn(cache);
    if (!folder) continue;
    const path = resolve(
      folder,
      textOf(manifests.read(join(folder, ".codex-plugin", "plugin.json")).skills) ?? "skills",
    );
    if (isWithin(folder, path)) skills.push({ path, tier: "plugin", host: "codex", plugin });
  }
  const disabled = layers
    .flatMap((layer) => fieldsOf(layer.skills).config)
    .map(fieldsOf)
    .flatMap(({ path, enabled }) => (enabled === false && textOf(path)) || []);
  const agents = [join(root, ".codex", "agents"), join(user, "agents")];
  return { skills, agents, disabled, settings, problems: [...problems, ...manifests.problems] };
}

/** Codex's counterpart of `disable-model-invocation` is a policy in a file beside the skill. */
export function forbidsImplicitUse(skillFile: string): boolean {
  const policy = readRange(join(dirname(skillFile), "agents", "openai.yaml"), 0, 16_384).toString();
  return /^[^#\n]*\ballow_implicit_invocation: *false\b/m.test(policy);
}
