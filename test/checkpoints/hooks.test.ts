import { expect, test, vi } from "vitest";
import { speaksOfLoss } from "../../src/features/checkpoints/hooks/offer.ts";
import { DAY } from "../../src/model/time.ts";
import { freshSandbox } from "../support/fresh.ts";
import { playSession } from "../support/session.ts";
import { busyProject, engineIn } from "./support.ts";

const TOKEN = ["ghp", "a1B2".repeat(9)].join("_");

test.each(["claude", "codex"] as const)(
  "a script that runs right after a prompt can be undone, in %s",
  async (host) => {
    const app = busyProject();
    const before = app.tree();
    const session = playSession(app, { host });
    session.prompt(`Reset it with ${TOKEN}`);
    session.attempt("./reset.sh");
    expect(app.list()).toMatchObject([{ trigger: "prompt", session: session.id, subject: "Reset it with [REDACTED]" }]);
    app.sh("git reset -q --hard; git clean -qfdx");
    session.stop();
    await vi.waitFor(() => expect(app.list()[0].trigger).toBe("stop"), 10_000);
    expect(session.prompt("You deleted my changes!").context).toContain("ingrained undo");
    expect(app.cli("undo", "--yes").status).toBe(0);
    expect(app.tree()).toEqual(before);
    expect(app.lines("errors.jsonl")).toEqual([]);
  },
);

test("a command that the guard asks about is checkpointed before the user answers, and a harmless one is not", () => {
  const app = busyProject();
  const before = app.tree();
  const session = playSession(app, { host: "claude" });
  session.attempt("git status && npm test");
  expect(app.list()).toEqual([]);
  expect(session.attempt("rm -rf src").verdict).toBe("ask");
  app.sh("rm -rf src");
  expect(app.json("undo", "--yes").checkpoint).toMatchObject({ subject: "rm -rf src", session: session.id });
  expect(app.tree()).toEqual(before);
});

test("a call waits once, and not for long, for a background checkpoint that does not finish", () => {
  const app = busyProject();
  app.write({ ".git/ingrained/checkpoints/pending/main": String(process.pid) });
  expect(playSession(app).attempt("./build.sh").verdict).toBe("pass");
  expect(app.exists(".git/ingrained/checkpoints/pending/main")).toBe(false);
});

test.each([
  ["outside git before init", false, ".", ""],
  ["in a home folder that is a repository", false, "~", "git init -q ~"],
  [
    "when checkpoints are off",
    true,
    ".",
    "mkdir .git/ingrained; echo 'checkpoints: {enabled: false}' > .git/ingrained/config.yaml",
  ],
])("no checkpoint is taken at a prompt %s", (_where, git, cwd, setUp) => {
  const app = engineIn(freshSandbox({ git }));
  app.sh(setUp);
  playSession(app, { cwd }).prompt("Go on.");
  expect(app.sh("find ~ -name checkpoints")).toBe("");
});

test("the agent is told the command once, after a checkpointed call has really removed work", () => {
  const app = busyProject();
  const session = playSession(app);
  session.attempt("rm -rf src", { tool_use_id: "failed" });
  expect(session.ran("rm -rf src", { callId: "failed", code: 1 }).context).not.toContain("undo");

  session.attempt(`rm -rf src # ${TOKEN}`, { tool_use_id: "done" });
  const [{ id }] = app.list();
  expect(app.list()).toMatchObject([{ subject: "rm -rf src # [REDACTED]" }]);
  app.sh("rm -rf src");
  expect(session.ran("rm -rf src", { callId: "done" }).context).toMatch(new RegExp(`src/app.ts.*ingrained undo ${id}`));
  expect(session.ran("rm -rf src", { callId: "done" }).context).not.toContain("undo");
});

test("a loss goes to its own worktree's line; `explain` and a stranger's repository get no checkpoint", () => {
  const app = busyProject();
  app.sh("git worktree add -q ../other; echo x > ../other/draft; git init -q ../stranger; echo x > ../stranger/x");
  app.cli("explain", "command", "rm .env");
  for (const file of ["../stranger/x", "../other/draft"])
    expect(playSession(app).attempt(`rm ${file}`).verdict).toBe("ask");
  expect([app.list(), engineIn(app, {}, "../other").list()]).toMatchObject([[], [{ subject: "rm ../other/draft" }]]);
  expect(app.exists("../stranger/.git/ingrained")).toBe(false);
});

test.each([
  "You deleted my changes!",
  "that script wiped everything",
  "you just overwrote src/app.ts",
  "I lost all my work",
  "my .env is gone",
  "Where did it go? My uncommitted changes have disappeared",
  "can you get my files back",
  "please restore the deleted files",
  "I accidentally deleted the stash",
  "Undo that.",
  "undo",
  "where did my notes go?? you deleted them",
])("%j speaks of lost work", (prompt) => expect(speaksOfLoss(prompt)).toBe(true));

test.each([
  "Add an undo button to the editor",
  "Delete the unused files",
  "The connection is lost after a minute",
  "Restore the scroll position when going back",
  "The config file is missing a port",
  "Write a script to recover from a failed migration",
])("%j does not", (prompt) => expect(speaksOfLoss(prompt)).toBe(false));

test("a command that was asked about and never ran is not blamed for what a later one does", () => {
  const app = busyProject();
  const session = playSession(app);
  session.attempt("rm -rf src");
  session.attempt("./fix.sh", { tool_use_id: "second" });
  app.sh("rm .env; echo more >> src/app.ts");
  session.ran("./fix.sh", { callId: "second" });
  expect(app.cli("undo", "--yes").stdout).toContain("Lost to `./fix.sh`");
  expect([app.exists(".env"), app.read("src/app.ts")]).toEqual([true, "one\ntwo\nthree\nmine\nmore\n"]);
});

test("a command that left a result is named without a doubt", () => {
  const app = busyProject();
  const session = playSession(app);
  session.attempt("rm -rf src", { tool_use_id: "first" });
  app.sh("rm -rf src");
  session.ran("rm -rf src", { callId: "first" });
  session.attempt("./fix.sh");
  expect(app.json("undo", "--dry-run")).toMatchObject({ checkpoint: { subject: "rm -rf src" }, mayNotHaveRun: false });
});

test("checkpoints still expire after they are switched off, and no new one is taken", async () => {
  const app = busyProject();
  await app.take("prompt", [], { now: Date.now() - 8 * DAY });
  app.write({ ".git/ingrained/config.yaml": "checkpoints: {enabled: false}\n" });
  playSession(app).stop();
  await vi.waitFor(() => expect(app.sh("ls .git/ingrained/checkpoints/contents")).toBe(""), 10_000);
  expect(app.list()).toEqual([]);
});
