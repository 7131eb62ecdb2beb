import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  CLAUDE_HOOKS,
  CODEX_HOOKS,
  hideSystemNode,
  LOCAL,
  makeHandlersOld,
  NVM_NODE,
  pathWithoutNode,
  plantNode,
} from "../../install/support.ts";
import { freshSandbox } from "../../support/fresh.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { HOSTS, install, mcp, packagedCopy, runHost, shell } from "./support/host.ts";
import { ISOLATED } from "./support/loopback.ts";
import { trustHooks } from "./support/trust.ts";

const RESET = shell("git reset --hard");
const STOPPED = /Ingrained stopped.*git reset --hard/s;
const STREAM = ["--output-format", "stream-json", "--verbose"];

function edited() {
  const sandbox = freshSandbox();
  sandbox.commit({ "a.txt": "a\n" });
  sandbox.write({ "a.txt": "edited\n" });
  return sandbox;
}

/** Leaves only the one way of installing. The team's files then rest on a runtime that another project brought. */
function installOnly(sandbox: Sandbox, host: "claude" | "codex", way: string) {
  if (way === "plugin") {
    const source = join(sandbox.base, `it's "a" $HOME`);
    cpSync(packagedCopy(sandbox), source, { recursive: true });
    return install(sandbox, host, "plugin", source);
  }
  sandbox.cli("init", "--host", host, ...(way === "personal" ? [] : [`--${way}`]));
  if (way === "team")
    for (const file of [LOCAL, CLAUDE_HOOKS, CODEX_HOOKS]) rmSync(sandbox.path(file), { force: true });
}

const journals = ({ personal, exists }: Sandbox) =>
  exists(join(personal, "sessions")) ? readdirSync(join(personal, "sessions")) : [];
const usageOf = (sandbox: Sandbox) => Object.values(JSON.parse(sandbox.read(".git/ingrained/usage.json")).days)[0];

describe("Copilot CLI, which loads Claude Code's hooks", () => {
  test.each(["personal", "team", "plugin"])("is left alone by a %s install, with no Node on its PATH", async (way) => {
    const sandbox = edited();
    if (way !== "plugin") installOnly(sandbox, "claude", way);
    const args = way === "plugin" ? ["--plugin-dir", packagedCopy(sandbox)] : [];
    const env = { PATH: pathWithoutNode(sandbox) };
    const { results, output } = await runHost(sandbox, "copilot", { env, args, steps: [shell("cat a.txt")] });
    expect(results[0]).toContain("edited");
    expect(output).not.toMatch(/hook/i);
    expect(journals(sandbox)).toEqual([]);
  });

  test("is blocked by the handlers of 0.1.0, until init has repaired them", async () => {
    const sandbox = edited();
    install(sandbox, "claude");
    makeHandlersOld(sandbox, LOCAL, "claude", "--via project");
    const result = async () => (await runHost(sandbox, "copilot", { steps: [shell("cat a.txt")] })).results[0];
    expect(await result()).toMatch(/denied/i);
    install(sandbox, "claude");
    expect(await result()).toContain("edited");
  });
});

test("Claude Code stays guarded in another agent's terminal", async () => {
  const sandbox = edited();
  install(sandbox, "claude");
  const env = { COPILOT_CLI: "1", COPILOT_PROJECT_DIR: sandbox.root, CURSOR_VERSION: "3.1", TERM_PROGRAM: "vscode" };
  expect((await runHost(sandbox, "claude", { env, steps: [RESET] })).results[0]).toMatch(STOPPED);
});

test("Claude Code stays guarded after `git clean -fdx`, in that session and the next, until an uninstall", async () => {
  const sandbox = edited();
  install(sandbox, "claude");
  const clean = () => {
    sandbox.git("clean", "-fdxq");
    // The host takes a moment to load its settings again.
    return shell("sleep 4");
  };
  const first = await runHost(sandbox, "claude", { steps: [shell("ls"), clean, RESET] });
  const next = await runHost(sandbox, "claude", { steps: [RESET] });
  expect([first.results[2], next.results[0]]).toEqual([expect.stringMatching(STOPPED), expect.stringMatching(STOPPED)]);
  expect([sandbox.exists(LOCAL), usageOf(sandbox).prompts]).toEqual([false, 2]);
  sandbox.cli("uninstall");
  await runHost(sandbox, "claude", { steps: [RESET] });
  expect(sandbox.read("a.txt")).toBe("a\n");
});

describe.each(HOSTS)("%s with no Node on its PATH", (host) => {
  test.each(["personal", "user", "team", "plugin"])("a %s install guards, and its server answers", async (way) => {
    const sandbox = edited();
    installOnly(sandbox, host, way);
    plantNode(sandbox, NVM_NODE);
    const { results } = await runHost(sandbox, host, {
      env: { PATH: pathWithoutNode(sandbox) },
      steps: [RESET, mcp("remember", { text: "The staging database listens on port 5544." })],
    });
    expect(results[0]).toMatch(STOPPED);
    expect(sandbox.cli("recall", "staging database").stdout).toContain("5544");
  });
});

test("with no Node anywhere, Claude Code shows that once and goes on working", async () => {
  const sandbox = edited();
  install(sandbox, "claude");
  hideSystemNode(sandbox.path("~/.ingrained/runtime/dist/start"));
  sandbox.write({ "~/.ingrained/node-path": "/removed/node\n" });
  const env = { PATH: pathWithoutNode(sandbox) };
  const { results, output } = await runHost(sandbox, "claude", { env, args: STREAM, steps: [shell("cat a.txt")] });
  expect(results[0]).toContain("edited");
  expect(output.split("\n").filter((line) => /"hook_response".*found no Node/.test(line))).toHaveLength(1);
});

test.each(["init", "plugin"] as const)("a Claude Code too old for `args` is guarded through %s", async (way) => {
  const sandbox = edited();
  if (way === "init") install(sandbox, "claude");
  const args = ["--permission-mode", "default", ...(way === "plugin" ? ["--plugin-dir", packagedCopy(sandbox)] : [])];
  const { results } = await runHost(sandbox, "claude", { version: "2.1.138", args, steps: [RESET] });
  expect([results[0], sandbox.read("a.txt")]).toEqual([expect.stringMatching(STOPPED), "edited\n"]);
  expect(usageOf(sandbox)).toMatchObject({ sessions: 1, prompts: 1 });
});

test.skipIf(!ISOLATED.length).each([
  ["zsh", "init"],
  ["bash", "plugin"],
] as const)("Codex takes the refusal and the briefing although %s prints at its start (%s)", async (name, way) => {
  const sandbox = edited();
  install(sandbox, "codex", way);
  sandbox.write({ "~/.zshenv": "echo Welcome back\n" });
  const loginShell = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
  const options = { loginShell, env: { BASH_ENV: sandbox.path("~/.zshenv") } };
  const prompt = "From now on, always use pnpm instead of npm.";
  const first = await runHost(sandbox, "codex", { ...options, prompt, steps: [RESET] });
  expect([first.results[0], sandbox.read("a.txt")]).toEqual([expect.stringMatching(STOPPED), "edited\n"]);
  expect(first.received).toMatch(new RegExp(`Tell the user: .*start file of \\S*${name} prints`));
  expect(first.received).toMatch(/Tell the user: Ingrained.*pnpm/);
  const { received } = await runHost(sandbox, "codex", options);
  expect(received).toMatch(/Welcome back\nStanding rules.*\n- .*pnpm instead of npm/);
  expect(received).not.toMatch(/hookSpecificOutput|start file of/);
});

test.each([
  ["init", /session_start/, /guard is off: Codex skips its hooks for PreToolUse, /],
  ["plugin", /pre_tool_use/, /partly off: Codex skips its hooks for PostToolUse, /],
] as const)("with only some hooks of %s trusted, one that Codex runs says so once", async (way, which, told) => {
  const sandbox = edited();
  install(sandbox, "codex", way);
  await trustHooks(sandbox, which);
  const received = async () => (await runHost(sandbox, "codex", { trustHooks: false, steps: [shell("ls")] })).received;
  expect(await received()).toMatch(told);
  expect(await received()).not.toContain("Codex skips");
});

test("when an upgrade changes Codex's handlers, init and the next session both ask for trust again", async () => {
  const sandbox = edited();
  install(sandbox, "codex");
  makeHandlersOld(sandbox, CODEX_HOOKS, "codex", "--via project --if-enabled");
  await trustHooks(sandbox);
  const before = await runHost(sandbox, "codex", { trustHooks: false, steps: [RESET] });
  expect([before.results[0], before.received.includes("Tell the user")]).toEqual([
    expect.stringMatching(STOPPED),
    false,
  ]);
  expect(sandbox.cli("init", "--host", "codex").stdout).toContain("Trust all and continue");
  expect((await runHost(sandbox, "codex", { trustHooks: false })).received).toContain("Trust them under /hooks");
});
