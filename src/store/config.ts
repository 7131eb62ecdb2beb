import { type Config, DEFAULT_CONFIG } from "../model/config.ts";
import type { Problem } from "../model/problem.ts";
import { type CacheScope, openCache, stampOf } from "./cache.ts";
import { below } from "./paths.ts";
import type { Project } from "./project.ts";

export interface Settings {
  config: Config;
  problems: Problem[];
  /** The keys that the team's file changes. */
  fromTeam?: string[];
}

/** In the order in which they are merged. */
export function configFiles({ user, team, personal }: Project) {
  return {
    user: below(user, "config.yaml"),
    team: below(team, "config.yaml"),
    personal: below(personal, "config.yaml"),
  };
}

export async function loadSettings(scope: CacheScope): Promise<Settings> {
  const files = configFiles(scope.project);
  const stamp = Object.values(files).map(stampOf).join("");
  if (!stamp) return { config: DEFAULT_CONFIG, problems: [] };
  const cache = await openCache(scope, {
    name: "config",
    stamp,
    compile: async (previous) =>
      (await import("./config-layers.ts")).compileConfig(scope.project, files, previous?.get("layers")),
  });
  return cache.get<Settings>("settings") as Settings;
}
