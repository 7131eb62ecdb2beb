import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { REPO } from "../support/sandbox.ts";

const SOURCE = join(REPO, "src");
const folders = readdirSync(join(SOURCE, "hosts"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

/** Lists of English words, of text that programs add to prompts, and of many tools' secret files. */
const WORD_LISTS = /\/wording\/|typed-text|secret/;

/** The lines of code that match, with their files. Comments may name a host, to give a reason. */
function linesMatching(pattern: RegExp, isExempt: (file: string) => boolean): string[] {
  return readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts") && !isExempt(file))
    .flatMap((file) =>
      readFileSync(join(SOURCE, file), "utf8")
        .split("\n")
        .filter((line) => !/^\s*(?:\/\/|\/?\*)/.test(line) && pattern.test(line))
        .map((line) => `${file}: ${line.trim()}`),
    );
}

const isOfHost = (file: string) =>
  file === "hosts/index.ts" || folders.some((name) => file.startsWith(`hosts/${name}/`));

test("no code outside a host's folder names a host", () => {
  // Config keys such as `claude_model`, and paths such as `.claude/agents` in defaults and examples, are documented.
  const names = HOSTS.flatMap(({ id, title }) => [id, title]).join("|");
  const named = new RegExp(String.raw`(?<![\w./-])(?:${names})(?![\w-])`);
  expect(linesMatching(named, (file) => isOfHost(file) || WORD_LISTS.test(file))).toEqual([]);
});

test("only the list imports from a host's folder", () => {
  expect(linesMatching(new RegExp(`"\\.[^"]*/(?:${folders.join("|")})/`), isOfHost)).toEqual([]);
});

test("every host's folder is in the list, and has the same files", () => {
  expect(HOSTS).toHaveLength(folders.length);
  const files = ["index", "hooks", "paths", "settings", "install"];
  const paths = folders.flatMap((folder) => files.map((name) => `hosts/${folder}/${name}.ts`));
  expect(paths.filter((path) => !existsSync(join(SOURCE, path)))).toEqual([]);
});
