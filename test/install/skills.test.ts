import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { tokensIn } from "../../src/text/plain.ts";
import { freshSandbox } from "../support/fresh.ts";
import { REPO } from "../support/sandbox.ts";

const skills = readdirSync(join(REPO, "skills")).map((folder) => {
  const text = readFileSync(join(REPO, "skills", folder, "SKILL.md"), "utf8");
  return { folder, text, ...parse(text.split("---")[1]) };
});

test("the skills' names and descriptions cost under 300 tokens together", () => {
  expect(skills.map(({ name }) => name)).toEqual(skills.map(({ folder }) => folder));
  expect(tokensIn(skills.map(({ name, description }) => `ingrained:${name}: ${description}`).join("\n"))).toBeLessThan(
    300,
  );
});

test("an installed skill names the runtime's CLI, and one that the user has taken over is kept", () => {
  const sandbox = freshSandbox();
  const file = "~/.claude/skills/ingrained-undo/SKILL.md";
  sandbox.cli("init", "--host", "claude");
  expect(sandbox.read(file)).toContain("name: ingrained-undo\n");
  expect(sandbox.read(file)).toContain(sandbox.path("~/.ingrained/runtime/dist/cli.cjs"));
  sandbox.write({ [file]: "mine" });
  sandbox.cli("init", "--host", "claude");
  sandbox.cli("uninstall");
  expect([sandbox.read(file), readdirSync(sandbox.path("~/.claude/skills"))]).toEqual(["mine", ["ingrained-undo"]]);
});
