import { readdirSync, readFileSync } from "node:fs";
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
  "src/app/install/host-setup.ts",
  ...readdirSync(join(RUNTIME_ROOT, "src/hosts"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `src/hosts/${name}/settings.ts`),
  "src/store/access.ts",
  "src/store/config-layers.ts",
  "src/features/skills/catalog/compile.ts",
  "src/features/wiki/unsynced.ts",
  "src/features/rules/instincts/store.ts",
  "src/features/rules/team/compile.ts",
  "src/features/checkpoints/hooks/losses.ts",
  "src/features/checkpoints/hooks/tell.ts",
  "src/features/rules/instincts/capture.ts",
  "src/features/rules/instincts/compile.ts",
  "src/features/rules/instincts/links.ts",
  "src/features/rules/instincts/past-rules.ts",
  "src/features/rules/instincts/retract.ts",
  "src/features/rules/instincts/stop-rate.ts",
  "src/features/rules/instincts/update.ts",
  "src/features/memory/take-note.ts",
  "src/features/memory/briefing.ts",
  "src/features/memory/sessions/wrap-up.ts",
  "src/features/skills/deliver.ts",
  "src/features/skills/host-loads.ts",
  "src/features/skills/route.ts",
];

const fileOf = (part: string) => `part-${part.slice("src/".length, -".ts".length).replaceAll("/", "-")}.js`;

export const leaveOutParts: Plugin = {
  name: "leave-out-parts",
  setup(bundler) {
    bundler.onLoad({ filter: /hosts.[\w-]+.index\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^ +(?:install|transcripts|ask): \(\) => import\(.*$/gm, ""),
      loader: "ts",
    }));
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
