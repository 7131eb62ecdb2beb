import type { Workspace } from "../../../session/workspace.ts";
import { openCache, stampOf } from "../../../store/cache.ts";
import type { Shards } from "../../../store/shards.ts";
import { instinctFiles } from "./files.ts";

/** The instincts that are in force, compiled for the hooks. Undefined when there are none to read. */
export async function openInstinctIndex(workspace: Workspace): Promise<Shards | undefined> {
  const { project, config, newerFormat } = workspace;
  const stamp = config.instincts.enabled && !newerFormat && stampOf(instinctFiles(project).store);
  if (!stamp) return undefined;
  return openCache(workspace, {
    name: "instincts",
    stamp,
    compile: async () => (await import("./compile.ts")).compileInstincts(project),
  });
}
