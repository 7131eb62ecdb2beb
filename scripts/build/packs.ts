import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { compileRule } from "../../src/checks/compile.ts";
import { shardRules } from "../../src/checks/rule.ts";
import { GuardPack } from "../../src/checks/schema.ts";
import { RUNTIME_ROOT } from "../../src/store/runtime.ts";
import { packShards } from "../../src/store/shards.ts";
import { parseYaml } from "../../src/store/yaml.ts";

/** Every rule of every pack in templates/. */
function readPacks(): GuardPack {
  const files = globSync("templates/packs/*.yaml", { cwd: RUNTIME_ROOT, absolute: true }).sort();
  return files.flatMap((file) => parseYaml(file, readFileSync(file, "utf8"), GuardPack));
}

/** The packs as the guard reads them: by program, with nothing left to parse. */
export function compilePacks(): string {
  const rules = readPacks().map(({ id, action, why, ...check }) =>
    compileRule(check, { id, source: "pack", action, reason: why }),
  );
  return packShards(shardRules(rules));
}
