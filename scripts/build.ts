import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOOKS } from "../src/model/event.ts";
import { RUNTIME_ROOT } from "../src/store/runtime.ts";
import { bundle, wrapForLauncher } from "./build/bundle.ts";
import { bundledLicences } from "./build/licences.ts";
import { compilePacks } from "./build/packs.ts";
import { buildParts, leaveOutParts } from "./build/parts.ts";

const dist = join(RUNTIME_ROOT, "dist");
const PROGRAMS = [
  ...HOOKS.map((name) => ({ name, isHook: true })),
  ...["cli", "mcp", "background"].map((name) => ({ name, isHook: false })),
];

function emit(path: string, content: string, mode?: number): void {
  mkdirSync(dirname(join(dist, path)), { recursive: true });
  writeFileSync(join(dist, path), content, { mode });
}

const programs = PROGRAMS.map(async ({ name, isHook }): Promise<[string, string]> => {
  const code = await bundle(`src/entry/${name}.ts`, { plugins: isHook ? [leaveOutParts] : [] });
  return [`${name}.js`, wrapForLauncher(code)];
});
const bundles = [...(await Promise.all(programs)), ...(await buildParts())];
const hash = createHash("sha256").update(bundles.join()).digest("hex").slice(0, 12);

rmSync(dist, { recursive: true, force: true });
emit("LICENCES.txt", bundledLicences());
emit("lib/packs.shards", compilePacks());
emit("start", readFileSync(join(RUNTIME_ROOT, "src/entry/start.sh"), "utf8"), 0o755);
// What Windows runs when a plugin's manifest names `start`.
emit("start.cmd", "@node %*\r\n");
for (const [file, code] of bundles) emit(`lib/${file}`, code);
for (const { name, isHook } of PROGRAMS) {
  const settings = { LIB: isHook ? "/../lib" : "/lib", BUNDLE: `${name}.js`, BUILD: hash, EXITS: isHook };
  const define = Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, JSON.stringify(value)]));
  const code = await bundle("src/entry/launcher.ts", { define, banner: { js: "#!/usr/bin/env node" } });
  emit(`${isHook ? "hooks/" : ""}${name}.cjs`, code, 0o755);
}
