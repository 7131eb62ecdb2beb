import { join, relative, sep } from "node:path";
import type { Plugin } from "esbuild";
import { RUNTIME_ROOT } from "../../src/store/runtime.ts";
import { bundle, wrapForLauncher } from "./bundle.ts";

/**
 * Rare work that brings much code with it, such as compiling YAML. Even uninitialised it would be read on every call, so for
 * the hooks each is a bundle of its own. A part has its own copy of all that it imports: only data may pass between them.
 */
const PARTS = [
  "src/shell/translators.ts",
  "src/install/host-setup.ts",
  "src/store/access.ts",
  "src/store/config-layers.ts",
  "src/skills/catalog/compile.ts",
  "src/wiki/unsynced.ts",
  "src/instincts/store.ts",
  "src/pipeline/rules/compile.ts",
  "src/pipeline/checkpoints/losses.ts",
  "src/pipeline/checkpoints/tell.ts",
  "src/pipeline/instincts/capture.ts",
  "src/pipeline/instincts/compile.ts",
  "src/pipeline/instincts/links.ts",
  "src/pipeline/instincts/past-rules.ts",
  "src/pipeline/instincts/retract.ts",
  "src/pipeline/instincts/stop-rate.ts",
  "src/pipeline/instincts/update.ts",
  "src/pipeline/memory/apply-changes.ts",
  "src/pipeline/memory/briefing.ts",
  "src/pipeline/memory/wrap-up.ts",
  "src/pipeline/skills/deliver.ts",
  "src/pipeline/skills/host-loads.ts",
  "src/pipeline/skills/route.ts",
];

const fileOf = (part: string) => `part-${part.slice("src/".length, -".ts".length).replaceAll("/", "-")}.js`;

export const leaveOutParts: Plugin = {
  name: "leave-out-parts",
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      const part = relative(RUNTIME_ROOT, join(resolveDir, path)).replaceAll(sep, "/");
      return kind === "dynamic-import" && PARTS.includes(part)
        ? { external: true, path: `./${fileOf(part)}` }
        : undefined;
    });
  },
};

/** By file name. */
export async function buildParts(): Promise<[string, string][]> {
  return Promise.all(
    PARTS.map(async (part) => [fileOf(part), wrapForLauncher(await bundle(part, { plugins: [leaveOutParts] }))]),
  );
}
