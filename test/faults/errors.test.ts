import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";
import { quietProject } from "./support.ts";

test("a logged error names the source lines that it came through", () => {
  const app = quietProject();
  app.json("learn", "Never run yarn");
  rmSync(join(app.personal, "usage.json"));
  mkdirSync(join(app.personal, "usage.json"));
  playSession(app).stop();
  const [{ where, stack, version }] = app.lines("errors.jsonl");
  const source = stack.map((place: string) => {
    const [file, line] = place.split(":");
    return readFileSync(join(REPO, file), "utf8").split("\n")[Number(line) - 1];
  });
  expect([where, version]).toEqual(["save usage", app.cli("--version").stdout.trim()]);
  expect(source).toContainEqual(expect.stringContaining("readUsage(project)"));
});

test.each(["usage.json", "instinct-summary.json", "memory.json", "skill-outcomes.json"])(
  "an empty %s does not keep a new rule from being saved",
  (name) => {
    const app = quietProject();
    app.json("learn", "Never run yarn");
    const session = playSession(app);
    session.start();
    app.write({ [join(app.personal, name)]: "" });
    expect(session.prompt("From now on, never run `make deploy`.").notice).toContain("Ingrained learned");
    expect(app.lines("errors.jsonl").filter(({ where }) => where.startsWith("save "))).toEqual([]);
  },
);

test("`explain prompt` and the hook agree on a prompt that takes back one rule and states another", () => {
  const app = quietProject();
  app.json("learn", "Never run npm");
  const prompt = "Forget the npm rule. From now on, never push to main.";
  const { capture, statements } = app.json("explain", "prompt", prompt);
  playSession(app).prompt(prompt);
  const active = app.json("instincts", "list", "--status", "active").map(({ behavior }) => behavior);
  expect([capture, statements.map(({ sentence }) => sentence)]).toEqual(["active", active]);
});
