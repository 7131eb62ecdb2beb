import { join } from "node:path";
import { fieldsOf, textOf } from "../adapter.ts";
import { PRODUCT } from "../hook-table.ts";
import { valueAt } from "../settings-file.ts";
import { type HostPlace, type HostSetup, hookSource, type Obstacle, settingsReader } from "../setup.ts";
import { claudeFolder, claudeSettings } from "./settings.ts";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export function claudeSetup(place: HostPlace): HostSetup {
  const { userHooks, teamHooks, localHooks } = claudeSettings;
  const obstacles: Obstacle[] = [];
  const read = settingsReader(obstacles);
  const managed = join(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json");
  // A later file outranks an earlier one.
  const local = [place.root, place.checkout].map((folder) => join(folder, localHooks));
  const files = [...new Set([userHooks(place), join(place.root, teamHooks), ...local, managed])];
  const turnsOn = (...path: string[]) => {
    const file = files.findLast((candidate) => valueAt(read(candidate), path) !== undefined);
    return file && valueAt(read(file), path) ? file : undefined;
  };

  for (const path of [["disableAllHooks"], ["allowManagedHooksOnly"], ["env", "INGRAINED_OFF"]]) {
    const [file, key] = [turnsOn(...path), path.join(".")];
    if (!file || (key === "allowManagedHooksOnly" && file !== managed)) continue;
    const fix = file === managed ? "Ask whoever manages this machine to lift it." : `Remove "${key}" from that file.`;
    obstacles.push({ message: `${key} in ${file} switches the hooks off`, fix });
  }

  const installed = fieldsOf(read(join(claudeFolder(place), "plugins", "installed_plugins.json")).plugins);
  const plugins = Object.entries(installed).flatMap(([id, copies]) => {
    const { installPath, version } = fieldsOf([copies].flat()[0]);
    const folder = id.startsWith(`${PRODUCT}@`) && turnsOn("enabledPlugins", id) && textOf(installPath);
    if (!folder) return [];
    const file = join(folder, "hooks", "hooks.json");
    return hookSource(file, read(file), { id, version: String(version), env: { CLAUDE_PLUGIN_ROOT: folder } });
  });
  return { sources: [...files.flatMap((file) => hookSource(file, read(file))), ...plugins], obstacles };
}
