import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { outlineOf } from "../../src/features/wiki/sources.ts";
import { installer } from "../../src/hosts/codex/install.ts";
import { readTomlAgent } from "../../src/hosts/settings-file.ts";
import { readFrontmatter } from "../../src/store/frontmatter.ts";
import { tokensIn } from "../../src/text/plain.ts";
import { freshSandbox } from "../support/fresh.ts";
import { REPO } from "../support/sandbox.ts";

test("each bundled skill opens with a summary of at most 150 tokens, and composes no cycle", () => {
  const folder = join(REPO, "templates/skills");
  const read = (name) => readFrontmatter(name, readFileSync(join(folder, name, "SKILL.md"), "utf8"));
  const reached = (name, depth = 0) =>
    depth > 5 ? [] : (read(name).data.compose ?? []).flatMap((child) => [child, ...reached(child, depth + 1)]);
  for (const name of readdirSync(folder)) {
    const { data, body } = read(name);
    expect(data).toMatchObject({ name, description: expect.stringContaining("Use ") });
    expect(tokensIn(outlineOf(body).opening)).toBeLessThanOrEqual(150);
    expect(reached(name)).not.toContain(name);
  }
});

test("an agent is added for both hosts with the same instructions, and a changed copy is kept", () => {
  const { cli, json, read, write } = freshSandbox();
  const [markdown, toml] = [".claude/agents/agent-architect.md", ".codex/agents/agent-architect.toml"];
  cli("agents", "add", "agent-architect");
  const [claude, codex] = [readFrontmatter(markdown, read(markdown)), readTomlAgent(toml, read(toml))];
  expect([codex.data, codex.body.trim()]).toEqual([claude.data, claude.body.trim()]);

  write({ [markdown]: "Ours." });
  expect(json("agents", "add", "agent-architect").map(({ action }) => action)).toEqual(["kept", "unchanged"]);
  expect(read(markdown)).toBe("Ours.");
  cli("agents", "add", "wiki-curator", "--host", "codex");
  expect(json("agents", "list").map(({ installed }) => installed)).toEqual([["claude", "codex"], ["codex"]]);
  expect(cli("agents", "add", "../x").stderr).toContain("Choose from: agent-architect, wiki-curator.");
});

test("quotes and backslashes in an agent's instructions survive TOML", () => {
  const texts = fc.string({ unit: fc.constantFrom('"', "\\", "\n", "'", "a") });
  fc.assert(
    fc.property(texts, (instructions) => {
      const { file, text } = installer.agentFile({ name: "a", description: "b", instructions });
      expect(readTomlAgent(file, text).body).toBe(`${instructions}\n`);
    }),
    { seed: 1 },
  );
});
