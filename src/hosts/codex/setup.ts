import { join } from "node:path";
import { listFolder, readRange, statOf } from "../../store/files.ts";
import { listSome } from "../../text/plain.ts";
import { type Fields, fieldsOf } from "../adapter.ts";
import { PRODUCT } from "../hook-table.ts";
import { valueAt } from "../settings-file.ts";
import {
  type HookSource,
  type HostPlace,
  type HostSetup,
  hookSource,
  type Obstacle,
  settingsReader,
} from "../setup.ts";
import { codexFolder, codexSettings } from "./settings.ts";
import { trustIn } from "./trust.ts";

const REQUIREMENTS = "/etc/codex/requirements.toml";

function pluginSources(folder: string, config: Fields, read: (file: string) => Fields): HookSource[] {
  return Object.entries(fieldsOf(config.plugins)).flatMap(([id, settings]) => {
    const [name, marketplace = ""] = id.split("@");
    if (name !== PRODUCT || fieldsOf(settings).enabled === false) return [];
    const copies = join(folder, "plugins", "cache", marketplace, name);
    const [version] = listFolder(copies).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    if (!version) return [];
    const file = join(copies, version, "hooks", "codex.json");
    return hookSource(file, read(file), { id, version, env: { PLUGIN_ROOT: join(copies, version) } });
  });
}

function obstaclesIn({ file, trust: states = [] }: HookSource): Obstacle[] {
  if (readRange(file, 0, 3).toString() === "\uFEFF")
    return [{ message: `${file} begins with a byte order mark, so Codex ignores it`, fix: "Run `ingrained init`." }];
  const which = (some: typeof states) =>
    `${some.length === states.length ? "the hooks" : listSome(some.map(({ event }) => event))} in ${file}`;
  const untrusted = states.filter(({ trusted }) => !trusted);
  const disabled = states.filter((state) => state.disabled);
  const obstacles: Obstacle[] = [];
  if (untrusted.length)
    obstacles.push({ message: `untrusted: ${which(untrusted)}`, fix: codexSettings.stepLeft, untrusted: true });
  if (disabled.length)
    obstacles.push({ message: `switched off: ${which(disabled)}`, fix: "Switch them on under /hooks in Codex." });
  return obstacles;
}

export function codexSetup(place: HostPlace): HostSetup {
  const obstacles: Obstacle[] = [];
  const read = settingsReader(obstacles);
  const folder = codexFolder(place);
  const [userConfig, projectFolder] = [join(folder, "config.toml"), join(place.root, codexSettings.folderName)];
  const config = read(userConfig);
  // A worktree gets the main checkout's hooks, but only if it has a .codex folder of its own.
  const team = statOf(projectFolder) ? [join(place.checkout, codexSettings.teamHooks)] : [];
  const files = [...new Set([codexSettings.userHooks(place), ...team])];
  const found = [...files.flatMap((file) => hookSource(file, read(file))), ...pluginSources(folder, config, read)];
  const sources = found.map((source) => ({
    ...source,
    trust: source.handlers.map((placed) => trustIn(config, source, placed)),
  }));

  const feature = (file: string) => valueAt(read(file), ["features", "hooks"]);
  const decider = [userConfig, join(projectFolder, "config.toml"), REQUIREMENTS].findLast(
    (file) => feature(file) !== undefined,
  );
  if (decider && feature(decider) === false)
    obstacles.push({
      message: `features.hooks = false in ${decider} switches the hooks off`,
      fix: "Remove that line.",
    });
  if (read(REQUIREMENTS).allow_managed_hooks_only === true) {
    const message = `allow_managed_hooks_only in ${REQUIREMENTS} switches the hooks off`;
    obstacles.push({ message, fix: "Ask whoever manages this machine to lift it." });
  }
  return { sources, obstacles: [...obstacles, ...sources.flatMap(obstaclesIn)] };
}
