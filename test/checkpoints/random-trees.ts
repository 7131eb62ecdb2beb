import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { locate, parentOf, toRaw } from "../../src/features/checkpoints/disk.ts";
import { createSandbox } from "../support/sandbox.ts";
import { COLLECT_GARBAGE, engineIn } from "./support.ts";

const ODD = [
  "a b",
  "ü ñ",
  "日本語",
  "-rf",
  ":(top)x",
  "*",
  "[a]",
  "line\nbreak",
  "tab\t",
  'q"uote',
  "back\\slash",
  "__proto__",
  " ",
];
const NAMES = [...ODD.map(toRaw), "not-utf8-\xff\xfe", "plain"];
const name = fc.constantFrom(...NAMES);
const text = (ending: string) =>
  fc.array(fc.string(), { maxLength: 5 }).map((lines) => Buffer.from(lines.join(ending) + ending));
const bytes = fc.oneof(text("\n"), text("\r\n"), fc.uint8Array({ maxLength: 300 }).map(Buffer.from));
const content = fc.oneof(
  { weight: 4, arbitrary: fc.record({ bytes, mode: fc.constantFrom(0o644, 0o644, 0o755, 0o600, 0o444) }) },
  fc.record({ target: fc.constantFrom("nowhere", ".", "../..", "a b") }),
);
const file = fc.record({
  folders: fc.array(name, { maxLength: 2 }),
  name,
  ignored: fc.boolean(),
  committed: fc.option(content, { freq: 2 }),
  staged: fc.option(content, { freq: 2 }),
  onDisk: fc.option(content, { freq: 2 }),
});

const DISASTERS = [
  "git reset -q --hard; git clean -qfdx",
  "git stash -q --all; git stash clear",
  "find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +",
  "find . -name .git -prune -o -type f -exec sh -c 'rm -f \"$1\"; : > \"$1\"' sh {} ';'",
  "git checkout -q --orphan empty; git rm -qrf .; git clean -qfdx; git checkout -qf main",
];

function put(root: string, path: string, what): void {
  if (!what) return;
  mkdirSync(locate(root, parentOf(path)), { recursive: true });
  rmSync(locate(root, path), { force: true });
  if (what.target) symlinkSync(what.target, locate(root, path));
  else writeFileSync(locate(root, path), what.bytes);
  if (what.mode) chmodSync(locate(root, path), what.mode);
}

/** Any tree, after any of the disasters, is the same again once its checkpoint is restored. */
export function checkRandomTrees(seed: number, numRuns: number): Promise<void> {
  const property = fc.asyncProperty(
    fc.array(file, { minLength: 1, maxLength: 25, size: "max" }),
    fc.constantFrom("false", "true", "input"),
    fc.constantFrom(...DISASTERS),
    async (files, autocrlf, disaster) => {
      const app = engineIn(createSandbox());
      try {
        app.git("config", "core.autocrlf", autocrlf);
        app.write({ ".gitignore": "*.ignored\n" });
        const placed = files.map((each) => ({
          ...each,
          path: [...each.folders.map((folder) => `${folder}.d`), each.name + (each.ignored ? ".ignored" : "")].join(
            "/",
          ),
        }));
        for (const { path, committed } of placed) put(app.root, path, committed);
        app.sh("git add -A; git commit -qm first");
        for (const { path, staged } of placed) put(app.root, path, staged);
        app.sh("git add -A");
        for (const { path, onDisk } of placed) put(app.root, path, onDisk);
        const before = app.tree();
        const { id } = await app.take("command", [""]);
        app.sh(`${disaster}; ${COLLECT_GARBAGE}`);
        const damaged = app.tree();
        // Line ends that git converts on a checkout are no harm, so they go back only when the files are named.
        const { failed, reverse } = await app.undo(id, ...(autocrlf === "false" ? [] : [""]));
        expect([failed, app.tree()]).toEqual([[], before]);
        await app.undo(reverse);
        expect(app.tree()).toEqual(damaged);
      } finally {
        app.remove();
      }
    },
  );
  return fc.assert(property, { seed, numRuns, endOnFailure: true });
}
