import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { freshSandbox } from "../support/fresh.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";

const SECRET = ["7hQ4", "xKm2", "Vd9R", "tLw"].join("");
/** Tags and slugs are in lower case. */
const TRACE = /7hQ4|Vd9R/i;

function filesWithTrace({ personal }: Sandbox): string[] {
  const files = globSync("**", { cwd: personal, dot: true });
  return files.filter((file) => TRACE.test(file + readFileSync(join(personal, file), "latin1")));
}

function waysOut(sandbox: Sandbox): string {
  sandbox.cli("export", "../export.jsonl");
  sandbox.cli("report", "--out", "../report.html");
  const printed = [["instincts", "list"], ["status"], ["review"], ["log"]].map((args) => sandbox.json(...args));
  const briefing = playSession(sandbox).start().context;
  return [sandbox.read("../export.jsonl"), sandbox.read("../report.html"), JSON.stringify(printed), briefing].join(
    "\n",
  );
}

test.each([
  `From now on, always run the migrations with DB_PASSWORD_STAGING=${SECRET}`,
  `Here is the staging password. From now on, always log in with ${SECRET}.`,
  `From now on, never run \`deploy --token ${SECRET}\``,
])("a rule is learned without its secret: %s", (prompt) => {
  const sandbox = freshSandbox();
  const session = playSession(sandbox);
  session.prompt(prompt);
  session.stop("Done.");
  expect(sandbox.json("instincts", "list")).toMatchObject([{ behavior: expect.stringContaining("[REDACTED]") }]);
  expect(waysOut(sandbox)).not.toMatch(TRACE);
  expect(filesWithTrace(sandbox)).toEqual([]);
});

test("a check that names the rule's secret is dropped, and stops nothing else", () => {
  const sandbox = freshSandbox();
  const check = JSON.stringify({ when: { program: "psql", text: SECRET } });
  const learned = sandbox.json("learn", `The password ${SECRET} is for staging only`, "--check", check);
  expect(learned.behavior).toBe("The password [REDACTED] is for staging only");
  expect(learned.check).toBeUndefined();
  expect(playSession(sandbox).attempt("psql -d reports").stdout).toBe("");
  expect(filesWithTrace(sandbox)).toEqual([]);
});

test("a secret that is already stored in clear does not get out, and leaves the instinct store", () => {
  const sandbox = freshSandbox();
  const behavior = `Always run the migrations with DB_PASSWORD_STAGING=${SECRET}`;
  const record = {
    ...sandbox.json("learn", "Keep commits small"),
    behavior,
    quote: behavior,
    tags: [SECRET.toLowerCase()],
  };
  const store = join(sandbox.personal, "instinct-store.jsonl");
  sandbox.write({ [store]: `${JSON.stringify(record)}\n` });
  const subject = `DBPASS=${SECRET} make reset`;
  const stop = {
    at: record.created_at,
    type: "verdict",
    verdict: "ask",
    subject,
    summary: subject,
    reason: "it resets",
    rules: [],
  };
  appendFileSync(join(sandbox.personal, "audit.jsonl"), `${JSON.stringify(stop)}\n`);

  const shown = waysOut(sandbox);
  expect(shown).toContain("DB_PASSWORD_STAGING=[REDACTED]");
  expect(shown).toContain("DBPASS=[REDACTED]");
  expect(shown).not.toMatch(TRACE);
  sandbox.json("learn", "Never push to main");
  expect(sandbox.read(store)).not.toMatch(TRACE);
});
