import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { readLines } from "../../src/store/journal.ts";
import { freshSandbox } from "../support/fresh.ts";
import { DIST } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";
import { claudeTranscript, codexTranscript, type Past } from "../support/transcripts.ts";

const STORY: Past[] = [
  { prompt: "From now on, always use pnpm instead of npm." },
  { shell: "pnpm test", code: 1, output: "Error: @prisma/client did not initialize yet" },
  { shell: "pnpm prisma generate" },
  { shell: "pnpm test" },
  { say: "The tests pass." },
];
const NOTHING_NEW = { sessions: 0, known: 1, prompts: 0, calls: 0, unreadable: {} };
const dashed = (path: string) => path.replace(/[^a-zA-Z\d]/g, "-");

function withStory() {
  const sandbox = freshSandbox();
  sandbox.write({ "~/a.jsonl": claudeTranscript(STORY, { cwd: sandbox.root }) });
  return { sandbox, run: (file = "~/a.jsonl") => sandbox.json("import", sandbox.path(file)).transcripts };
}

test.each([claudeTranscript, codexTranscript])(
  "a transcript becomes a journal with its own id and times",
  (transcript) => {
    const sandbox = freshSandbox();
    const start = Date.now() - 60_000;
    sandbox.write({
      "~/a.jsonl": transcript([...STORY, { edit: "src/é a.ts" }], { id: "past", cwd: "/elsewhere/app", start }),
    });
    expect(sandbox.cli("import", sandbox.path("~/a.jsonl")).stdout).toContain(
      "Imported 1 session: 1 prompt and 4 tool calls.",
    );
    expect(sandbox.lines("sessions/past.jsonl").filter(({ type }) => type !== "stop")).toMatchObject([
      { type: "start", source: "import", at: start },
      { type: "place", root: "/elsewhere/app", branch: "main" },
      { type: "prompt", at: start },
      { type: "result", run: "test", outcome: "failure", at: start + 1000 },
      { type: "result", command: "pnpm prisma generate" },
      { type: "result", run: "test", outcome: "success" },
      { type: "result", edited: ["src/é a.ts"] },
    ]);
    expect(sandbox.git("status", "--porcelain")).toBe("");
  },
);

test("this project's transcripts are found, with its worktrees, subfolders and subagents, and no other's", () => {
  const sandbox = freshSandbox({ name: "my app" });
  sandbox.commit({ "web/a": "" });
  sandbox.git("worktree", "add", "-q", "../side");
  sandbox.git("init", "-q", "vendor/lib");
  const folders = { root: ".", sub: "web", side: "../side", sibling: "../my app-2", nested: "vendor/lib" };
  for (const [name, folder] of Object.entries(folders)) {
    const cwd = sandbox.path(folder);
    sandbox.write({
      [`~/claude/projects/${dashed(cwd)}/a.jsonl`]: claudeTranscript(STORY, { id: `claude-${name}`, cwd }),
      [`~/.codex/sessions/2027/01/01/rollout-${name}.jsonl`]: codexTranscript(STORY, { id: `codex-${name}`, cwd }),
    });
  }
  const delegated = [{ prompt: "Never use git." }, { shell: "ls" }];
  const cwd = sandbox.root;
  const spawned = { source: { subagent: { thread_spawn: { parent_thread_id: "codex-root" } } } };
  sandbox.write({
    [`~/claude/projects/${dashed(cwd)}/a/subagents/agent-1.jsonl`]: claudeTranscript(
      delegated,
      { id: "claude-root", cwd, start: 1 },
      { isSidechain: true },
    ),
    "~/.codex/archived_sessions/rollout-agent.jsonl": codexTranscript(
      delegated,
      { id: "agent", cwd, start: 1 },
      spawned,
    ),
  });
  const { stdout } = sandbox.run("cli.cjs", ["import"], {
    cwd: "web",
    env: { CLAUDE_CONFIG_DIR: sandbox.path("~/claude") },
  });
  expect(stdout).toContain("Imported 6 sessions: 6 prompts and 20 tool calls.");
  expect(readdirSync(join(sandbox.personal, "imported")).join()).toBe(
    "claude-root,claude-side,claude-sub,codex-root,codex-side,codex-sub",
  );
});

describe("nothing counts twice", () => {
  test("in a second run, or in a copy with a BOM, CRLF and blank lines", () => {
    const { sandbox, run } = withStory();
    sandbox.write({ "~/copy.jsonl": `\uFEFF${sandbox.read("~/a.jsonl").replaceAll("\n", "\r\n\r\n")}` });
    expect(run("~/copy.jsonl")).toMatchObject({ prompts: 1, calls: 3, unreadable: {} });
    expect([run(), run("~/copy.jsonl")]).toEqual([NOTHING_NEW, NOTHING_NEW]);
  });

  test("in a transcript that has grown, or was forked", () => {
    const { sandbox, run } = withStory();
    run();
    const cwd = sandbox.root;
    sandbox.write({
      "~/a.jsonl": claudeTranscript([...STORY, { prompt: "More." }, { shell: "ls" }], { cwd }),
      "~/fork.jsonl": claudeTranscript(STORY, { id: "fork", cwd }, { forkedFrom: { sessionId: "claude-1" } }),
    });
    expect(run()).toMatchObject({ sessions: 1, prompts: 1, calls: 1 });
    expect(run("~/fork.jsonl")).toEqual(NOTHING_NEW);
  });

  test.each([
    ["after a kill between the journal and the ledger", "imported"],
    ["after the journal has expired", "sessions"],
  ])("%s", (_, lost) => {
    const { sandbox, run } = withStory();
    run();
    rmSync(join(sandbox.personal, lost), { recursive: true });
    expect(run()).toEqual(NOTHING_NEW);
  });

  test("when a kill took only the last newline", () => {
    const { sandbox, run } = withStory();
    run();
    const journal = join(sandbox.personal, "sessions/claude-1.jsonl");
    sandbox.write({ [journal]: sandbox.read(journal).trimEnd() });
    rmSync(join(sandbox.personal, "imported"), { recursive: true });
    expect(run()).toEqual(NOTHING_NEW);
  });

  test("when a run is killed half-way", async () => {
    const sandbox = freshSandbox();
    const ids = Array.from({ length: 30 }, (_, index) => `s${index}`);
    const steps = Array(8).fill(STORY).flat();
    for (const id of ids)
      sandbox.write({ [`~/.codex/sessions/${id}.jsonl`]: codexTranscript(steps, { id, cwd: sandbox.root }) });
    const child = spawn(process.execPath, [join(DIST, "cli.cjs"), "import"], { cwd: sandbox.root, env: sandbox.env });
    const exited = once(child, "exit");
    while (child.exitCode === null && !sandbox.exists(".git/ingrained/sessions/s1.jsonl")) await setTimeout(1);
    child.kill("SIGKILL");
    await exited;
    expect(sandbox.cli("import").status).toBe(0);
    const prompts = (id: string) =>
      readLines(join(sandbox.personal, `sessions/${id}.jsonl`)).records.filter(({ type }) => type === "prompt").length;
    expect(ids.map(prompts)).toEqual(ids.map(() => 8));
  });

  test("in a session that the hooks saw, even once its journal has expired", () => {
    const { sandbox, run } = withStory();
    const session = playSession(sandbox, { id: "claude-1" });
    session.prompt("Make the tests pass.");
    session.stop();
    expect(run()).toEqual(NOTHING_NEW);
    rmSync(join(sandbox.personal, "sessions"), { recursive: true });
    expect(run()).toEqual(NOTHING_NEW);
  });
});

test.each([
  ["# Notes\n", "is neither a Claude Code or Codex transcript nor an Ingrained export"],
  ['{"name":"x"}\n', "is neither"],
  [Buffer.from('\uFEFF{"type":"user","sessionId":"s"}\n', "utf16le"), "UTF-8"],
  ["", "is empty"],
  [undefined, "does not exist"],
])("a file of no use is named, and nothing is imported", (content, message) => {
  const { sandbox } = withStory();
  if (content !== undefined) sandbox.write({ "b.jsonl": content });
  const { status, stderr } = sandbox.cli("import", sandbox.path("~/a.jsonl"), "b.jsonl");
  expect([status, sandbox.lines("sessions/claude-1.jsonl")]).toEqual([1, []]);
  expect(stderr).toContain("b.jsonl");
  expect(stderr).toContain(message);
});

test("a damaged line is reported, and the others are imported", () => {
  const { sandbox } = withStory();
  sandbox.write({ "~/a.jsonl": `{"type":"user","mess\n${sandbox.read("~/a.jsonl")}` });
  const { stdout, stderr } = sandbox.cli("import", sandbox.path("~/a.jsonl"));
  expect(stderr).toContain("left out 1 line");
  expect(stdout).toContain("1 prompt and 3 tool calls");
});

test("neither a secret nor a session id that is a path gets out of hand", () => {
  const sandbox = freshSandbox();
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  const steps = [{ prompt: `Use ${token}` }, { shell: `echo ${token}`, code: 1, output: token }];
  sandbox.write({ "~/a.jsonl": claudeTranscript(steps, { id: "../../../out", cwd: sandbox.root }) });
  sandbox.cli("import", sandbox.path("~/a.jsonl"));
  const [key] = readdirSync(join(sandbox.personal, "imported"));
  expect(sandbox.read(join(sandbox.personal, `sessions/${key}.jsonl`))).not.toContain(token);
  expect(readdirSync(sandbox.root)).toEqual([".git"]);
});

test("with no transcripts it says so", () => {
  expect(freshSandbox().cli("import")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No Claude Code or Codex transcripts"),
  });
});

test("while learning is paused, transcripts are left for later", () => {
  const { sandbox, run } = withStory();
  sandbox.write({ "~/.ingrained/config.yaml": "learning:\n  paused: true\n" });
  expect(run).toThrow("Learning is off");
  rmSync(sandbox.path("~/.ingrained/config.yaml"));
  expect(run()).toMatchObject({ sessions: 1 });
});

test("what a transcript teaches is listed once, and only as candidates", () => {
  const { sandbox } = withStory();
  const { stdout } = sandbox.cli("import", sandbox.path("~/a.jsonl"));
  for (const text of ["always use pnpm instead of npm", "pnpm prisma generate", "ingrained review"])
    expect(stdout).toContain(text);
  expect(sandbox.lines("instinct-store.jsonl").map(({ status }) => status)).toEqual(["candidate", "candidate"]);
  expect(sandbox.json("import", sandbox.path("~/a.jsonl")).found).toEqual([]);
});

test("an export is told from a transcript, with or without a BOM", () => {
  const { sandbox, run } = withStory();
  run();
  const other = freshSandbox();
  other.write({ "~/e.jsonl": `\uFEFF\r\n${sandbox.cli("export").stdout}` });
  const { exports, found } = other.json("import", other.path("~/e.jsonl"));
  expect([exports[0].instincts, found.length]).toEqual([2, 2]);
});
