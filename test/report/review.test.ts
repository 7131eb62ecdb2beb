import { expect, onTestFinished, test, vi } from "vitest";
import { walkQueue } from "../../src/app/cli/review.ts";
import { openWorkspace } from "../../src/app/features.ts";
import { queueOf } from "../../src/app/report/queue.ts";
import { openSources } from "../../src/app/report/sources.ts";
import { dayOf } from "../../src/model/time.ts";
import { locateProject } from "../../src/store/project.ts";
import { freshSandbox } from "../support/fresh.ts";
import { asLines, daysAgo, instinctRecord } from "../support/past.ts";
import { playSession } from "../support/session.ts";

const MEMORY = ".git/ingrained/MEMORY.md";
const verified = (age: number) => `[confidence: high, verified: ${dayOf(daysAgo(age))}]`;

/** One item of each kind, and a stale memory. */
function projectWithQueue() {
  const app = freshSandbox();
  const check = { when: { program: "yarn" } };
  app.write({
    ".git/ingrained/instinct-store.jsonl": asLines([
      instinctRecord("Never run yarn", {
        id: "inst-cand",
        status: "candidate",
        quote: "no yarn here",
        check,
        whole: true,
      }),
      instinctRecord("Keep functions short", { id: "inst-flag", review: "the agent broke it" }),
      instinctRecord("Lint migrations", { confidence: 0.9, times_applied: 8, times_succeeded: 8 }),
      instinctRecord("Nothing to decide"),
    ]),
    [MEMORY]: `- Staging resets nightly ${verified(100)}\n- Builds take an hour ${verified(40)}\n- Fresh ${verified(1)}\n`,
  });
  return app;
}

const kindsLeft = (app) => app.json("review").map(({ kind }) => kind);

async function press(app, keys: string[], edits: (string | undefined)[] = []) {
  const printed = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => printed.mockRestore());
  const workspace = await openWorkspace(locateProject(app.root, app.env), app.env);
  const keyboard = { key: async () => keys.shift() ?? "q", edit: async () => edits.shift() };
  await walkQueue(workspace, async () => queueOf(await openSources(workspace)), keyboard);
  return printed.mock.calls.join("");
}

test("without a terminal it lists each item with its evidence, and --yes decides nothing", () => {
  const app = projectWithQueue();
  const { stdout, stderr, status } = app.cli("review", "--yes");
  expect(status).toBe(0);
  expect(stderr).toContain("--yes by itself decides nothing");
  for (const evidence of ["The agent broke it.", "100 days ago", '"no yarn here"', "held 8 of 8", "It is stale"])
    expect(stdout).toContain(evidence);
  expect(kindsLeft(app)).toEqual(["flagged", "memory", "candidate", "promotion", "memory"]);
  expect(app.json("status").review).toEqual({ total: 5, candidates: 1, flagged: 1, memories: 2, promotions: 1 });
});

test.each([
  [["accept"], "Say what to accept", 2],
  [["accept", "--all"], "no terminal", 1],
  [["accept", "cand", "nope"], "Nothing with the id nope", 1],
  [["reject", "inst-"], "More than one", 1],
  [["--all", "--yes"], "needs a decision", 2],
])("review %j is refused, and changes nothing", (args, message, status) => {
  const app = projectWithQueue();
  expect(app.cli("review", ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(kindsLeft(app)).toHaveLength(5);
});

test("an accepted candidate stops the next call", () => {
  const app = projectWithQueue();
  expect(playSession(app).attempt("yarn add x").verdict).toBe("pass");
  expect(app.cli("review", "accept", "CAND").stdout).toContain("is stopped");
  expect(playSession(app).attempt("yarn add x").verdict).not.toBe("pass");
});

test("accepting everything confirms the memories and writes the skill", () => {
  const app = projectWithQueue();
  expect(app.json("review", "accept", "--all", "--yes").map(({ ok }) => ok)).toEqual(Array(5).fill(true));
  expect(kindsLeft(app)).toEqual([]);
  expect(app.read(MEMORY)).toContain(`Staging resets nightly ${verified(0)}`);
  expect(app.read(".claude/skills/lint-migrations/SKILL.md")).toContain("Lint migrations");
});

test("rejecting loses nothing, and a declined promotion stays an instinct that is not offered again", () => {
  const app = projectWithQueue();
  app.cli("review", "reject", "--all", "--kind", "memory", "--yes");
  expect(kindsLeft(app)).toEqual(["flagged", "candidate", "promotion"]);
  expect(app.read(MEMORY)).not.toMatch(/Staging|Builds/);
  expect(app.read(MEMORY)).toContain("Fresh");
  expect(app.lines("archive/memory.jsonl").map(({ text }) => text)).toEqual([
    "Staging resets nightly",
    "Builds take an hour",
  ]);
  app.cli("review", "reject", "--all", "--yes");
  expect(kindsLeft(app)).toEqual([]);
  expect(app.json("instincts", "list").map(({ status }) => status)).toEqual([
    "deprecated",
    "deprecated",
    "active",
    "active",
  ]);
  expect(app.git("status", "--porcelain")).toBe("");
});

test("a memory with a secret is shown without it and cannot be accepted, while the others go through", () => {
  const app = projectWithQueue();
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  app.write({ [MEMORY]: `- Deploy with ${token} \x1b[2J\n` });
  const listed = app.cli("review", "--kind", "memory").stdout;
  expect([listed.includes(token), listed.includes("\x1b")]).toEqual([false, false]);
  const [{ id }] = app.json("review", "--kind", "memory");
  expect(app.cli("review", "accept", id, "cand").status).toBe(1);
  expect(kindsLeft(app)).toEqual(["flagged", "memory", "promotion"]);
});

test("single keys skip, reword, share and reject; a paste or a key that is not offered does nothing", async () => {
  const app = projectWithQueue();
  const keys = ["arrr", "\x1b[A", "s", "t", "e", "e", "e", "T", "r", "\x03"];
  const screen = await press(app, keys, ["Staging resets weekly", undefined, "Never run npm"]);
  expect(screen).toMatch(/1\/5 flagged.*2\/5 memory.*3\/5 candidate.*Never run npm.*4\/5 promotion.*2 left/s);
  expect(kindsLeft(app)).toEqual(["flagged", "memory"]);
  expect(app.read(MEMORY)).toContain("Staging resets weekly");
  expect(app.json("rules", "list")).toMatchObject([{ check: { when: { program: "npm" } } }]);
});

test("a decision that fails says why and is asked again", async () => {
  const app = projectWithQueue();
  expect(await press(app, ["e", "a"], ["long ".repeat(300)])).toMatch(/1000 characters at most.*1\/5.*Accepted/s);
});
