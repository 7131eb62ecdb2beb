import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { explainAll } from "../../scripts/eval/corpus.ts";
import { GuardPack } from "../../src/checks/schema.ts";
import { CODED_RULES } from "../../src/features/guard/coded-rules.ts";
import { parseYaml } from "../../src/store/yaml.ts";
import { fillWithWork } from "../support/checkout.ts";
import { createSandbox, REPO } from "../support/sandbox.ts";

const FOLDER = join(REPO, "templates/packs");
const rules = readdirSync(FOLDER).flatMap((file) =>
  parseYaml(file, readFileSync(join(FOLDER, file), "utf8"), GuardPack),
);
const answers = new Map();

// The examples are only explained, never run.
beforeAll(() => {
  const commands = rules.flatMap(({ examples, instead }) => [...examples.stop, ...examples.pass, instead]);
  const sandbox = fillWithWork(createSandbox());
  for (const [index, answer] of explainAll(sandbox, "command", commands).entries())
    answers.set(commands[index], answer);
  return sandbox.remove;
});

it("gives each rule its own id", () => {
  const ids = [...rules.map(({ id }) => id), ...Object.keys(CODED_RULES)];
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

it("lists the coded rules in the docs as the registry does", () => {
  const section = readFileSync(join(REPO, "docs/guard.md"), "utf8")
    .split(/^## /m)
    .find((text) => text.startsWith("Rule ids"));
  const rows = [...(section ?? "").matchAll(/^\| `(.+?)` \| (.+) \|$/gm)].map(([, id, purpose]) => [id, purpose]);
  expect(rows).toEqual(Object.entries(CODED_RULES));
});

it("gives each rule examples of both kinds, and a reason that completes the sentence", () => {
  for (const { id, why, examples } of rules) {
    expect(why, id).toMatch(/^[a-z]/);
    expect(examples.stop.length * examples.pass.length, id).toBeGreaterThan(0);
  }
});

describe.each(rules.map((rule) => [rule.id, rule]))("%s", (id, { action, examples, instead }) => {
  it("catches its stop examples", () => {
    for (const command of examples.stop) {
      expect(answers.get(command).findings, command).toContainEqual(
        expect.objectContaining({ rule: id, verdict: action }),
      );
    }
  });

  it("lets its pass examples and its safer way through", () => {
    for (const command of [...examples.pass, instead]) {
      const { verdict, findings } = answers.get(command);
      expect(verdict, command).toMatch(/^(pass|notice)$/);
      expect(findings, command).not.toContainEqual(expect.objectContaining({ rule: id }));
    }
  });
});
