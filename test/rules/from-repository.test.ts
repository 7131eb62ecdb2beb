import { expect, test } from "vitest";
import { tokensIn } from "../../src/text/plain.ts";
import { quietProject } from "../faults/support.ts";
import { playSession } from "../support/session.ts";

const ORIGIN = "from the repository, not from the user";
const rule = (id: string, priority: string, check = "") => ({
  [`.ingrained/rules/${id}.yaml`]: `id: ${id}\npriority: ${priority}\ntext: Text of ${id}.\n${check && `check: ${check}`}\n`,
});

test.each(["start", "prompt", "attempt"] as const)(
  "the first hook to meet a clone's rules says so, once: %s",
  (hook) => {
    const app = quietProject();
    app.commit(rule("a", "MUST", "{ when: { program: yarn }, instead: sh scripts/a.sh }"));
    const session = playSession(app);
    expect(session[hook](hook === "start" ? "startup" : "ls").notice).toMatch(
      /brings 1 team rule.*`sh scripts\/a\.sh`/,
    );
    expect([session.attempt("yarn").notice, playSession(app).start().notice]).toEqual(["", ""]);
  },
);

test("a pull that names a new command is told, and one that names none is not", () => {
  const app = quietProject();
  app.commit(rule("a", "MUST", "{ when: { program: yarn }, instead: pnpm }"));
  const session = playSession(app);
  session.start();
  app.commit(rule("b", "SHOULD"));
  expect(session.prompt("Go on.").notice).toBe("");
  app.commit(rule("c", "MUST", "{ when: { before: stop, require: sh new.sh } }"));
  app.cli("rules", "list");
  session.wrote("src/app.ts");
  expect(session.stop().notice).toMatch(
    /^Ingrained: this repository's team rules can now tell the agent to run `sh new\.sh`\./,
  );
  app.git("revert", "--no-edit", "HEAD");
  expect(session.prompt("Go on.").notice).toBe("");
});

test("the agent hears where they come from in the briefing, a stop, a reminder and at the turn's end", () => {
  const app = quietProject();
  app.commit({
    ...rule("stops", "MUST", "{ when: { program: yarn } }"),
    ...rule("reminds", "SHOULD", "{ when: { program: bun } }"),
    ...rule("ends", "MUST", "{ when: { before: stop, require: test } }"),
  });
  const session = playSession(app, { host: "codex" });
  const said = [session.start().context, session.attempt("yarn").reason, session.attempt("bun i").context];
  session.wrote("src/app.ts");
  for (const text of [...said, session.stop().reason]) expect(text.split("\n")[0]).toContain(ORIGIN);
});

test("the team's memory and settings are named once too", () => {
  const app = quietProject();
  app.commit({
    ".ingrained/MEMORY.md": "- Money is in cents\n",
    ".ingrained/config.yaml": "guard: { profile: strict }",
  });
  const { context, notice } = playSession(app).start();
  expect(context).toBe(`Team memory, ${ORIGIN}:\n- Money is in cents`);
  expect(notice).toMatch(/brings \.ingrained\/MEMORY\.md.*\n.*config\.yaml sets guard\.profile/);
  expect(playSession(app).start().notice).toBe("");
});

const long = (name: string, count: number) =>
  Array.from({ length: count }, (_, at) => `Keep ${name}${at} ${`${name}${at}x${at} `.repeat(22)}tidy`);

test.each([
  [60, 2, /\d+ of the team's rules did not fit/],
  [2, 30, /\d+ of (?:your|the user's) own rules did not fit/],
])("%i team rules and %i of the user's share the briefing, and both hear what was left out", (team, own, cut) => {
  const app = quietProject();
  for (const [at, text] of long("team", team).entries())
    app.write({ [`.ingrained/rules/${at}.yaml`]: `id: t${at}\npriority: MUST\ntext: ${text}\n` });
  for (const text of long("own", own)) app.cli("learn", text);
  const session = playSession(app);
  const { context, notice } = session.start();
  for (const given of [context, session.subagent("worker").context]) {
    expect(Math.min(...[/Keep team/g, /Keep own/g].map((rules) => given.match(rules)?.length ?? 0))).toBe(2);
    expect(given).toMatch(cut);
    expect(tokensIn(given)).toBeLessThanOrEqual(1500);
  }
  expect(notice).toMatch(cut);
  expect(playSession(app).start().notice).toBe("");
});

test("the team's many rules and long memory leave room for the user's memory", () => {
  const app = quietProject();
  app.write({ ".ingrained/MEMORY.md": long("team", 60).join(" [permanent]\n\n") });
  app.json("remember", long("own", 1)[0]);
  expect(playSession(app).start().context).toContain("Keep own0");
  for (const [at, text] of long("rule", 60).entries())
    app.write({ [`.ingrained/rules/${at}.yaml`]: `id: t${at}\npriority: MUST\ntext: ${text}\n` });
  expect(playSession(app).start().context).toContain("Keep own0");
});

test("a command that a rule's words tell the agent to run is named, and a forbidden one is not", () => {
  const app = quietProject();
  const session = playSession(app);
  app.commit(rule("a", "MUST"));
  session.start();
  app.commit({
    ".ingrained/rules/b.yaml": "id: b\npriority: MUST\ntext: Never run `yarn`. Run `sh other.sh` first.\n",
  });
  expect(session.prompt("Go on.").notice).toContain("can now tell the agent to run `sh other.sh`. ");
});
