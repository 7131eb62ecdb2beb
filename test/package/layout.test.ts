import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { DIST, REPO } from "../support/sandbox.ts";

/** From the top. Folders on one level do not import each other. */
const LAYERS = [
  "entry",
  "cli mcp",
  "pipeline",
  "install report wiki consult",
  "guard checkpoints instincts skills memory",
  "hosts",
  "rules",
  "shell",
  "store",
  "model",
];
const levelOf = (folder: string) => LAYERS.findIndex((layer) => layer.split(" ").includes(folder));

test("imports point down the layout", () => {
  const upward = globSync("**/*.ts", { cwd: join(REPO, "src") }).flatMap((file) => {
    const [folder] = file.split("/");
    const targets = [...readFileSync(join(REPO, "src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)];
    return targets
      .map(([, target]) => posix.join(posix.dirname(file), target))
      .filter((target) => !target.startsWith(`${folder}/`) && levelOf(target.split("/")[0]) <= levelOf(folder))
      .map((target) => `${file} imports ${target}`);
  });
  expect(upward).toEqual([]);
});

/** A hook reads its whole bundle on every call. Rare work that needs much code belongs in a part: see scripts/build/parts.ts. */
const LIMITS_IN_KB = {
  "pre-tool-use": 290,
  "post-tool-use": 240,
  "user-prompt-submit": 150,
  "session-start": 300,
  "session-end": 280,
  stop: 320,
  "pre-compact": 280,
  "subagent-start": 80,
  "subagent-stop": 55,
};

test.each(Object.entries(LIMITS_IN_KB))("the %s bundle is under %i KB", (hook, limit) => {
  expect(statSync(join(DIST, "lib", `${hook}.js`)).size / 1024).toBeLessThan(limit);
});

test("no bundle needs node_modules", () => {
  const required = globSync("**/*.{js,cjs}", { cwd: DIST, absolute: true }).flatMap((file) =>
    [...readFileSync(file, "latin1").matchAll(/(?<![\w.`'"])require\("([^".][^"]*)"\)/g)].map(([, name]) => name),
  );
  expect(required.length).toBeGreaterThan(0);
  expect(required.filter((name) => !process.getBuiltinModule(name))).toEqual([]);
});
