import { chmodSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freshSandbox } from "../support/fresh.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";
import { CLAUDE_HOOKS, CODEX_CONFIG, LOCAL, readJson } from "./support.ts";

function installed(host = "claude") {
  const sandbox = freshSandbox();
  sandbox.cli("init", "--host", host);
  return sandbox;
}

function problems(sandbox: Sandbox, env = {}) {
  const { status, stdout } = sandbox.run("cli.cjs", ["doctor", "--json"], { env });
  const found = JSON.parse(stdout).checks.filter((check) => check.status === "problem");
  expect(status).toBe(found.length ? 1 : 0);
  for (const { mend } of found) expect(mend).toBeTruthy();
  return found.map(({ name, message }) => `${name}: ${message.replaceAll(sandbox.home, "~")}`).join("\n");
}

test("a sound install has no problem, and its self-test leaves no trace", () => {
  const sandbox = installed();
  const sizes = () =>
    readdirSync(sandbox.personal, { recursive: true, encoding: "utf8" })
      .filter((name) => !name.startsWith("cache"))
      .map((name) => [name, statSync(join(sandbox.personal, name)).size]);
  const before = sizes();
  const { status, stdout } = sandbox.cli("doctor");
  expect(stdout).toMatch(/the guard held.*no event received yet.*No problems/s);
  expect([status, sizes()]).toEqual([0, before]);
});

test("it tells when each event was last received, and which payloads have drifted", () => {
  const sandbox = installed();
  playSession(sandbox).attempt("ls");
  playSession(sandbox).send("user-prompt-submit", "UserPromptSubmit", { text: "renamed" });
  const { status, stdout } = sandbox.cli("doctor");
  expect(stdout).toMatch(/last received: PreToolUse just now.*not yet: PostToolUse/);
  expect(stdout).toMatch(/PROBLEM +1 payload did not match the schema.*no text in prompt/);
  expect(status).toBe(1);
});

test("a project without an install is a problem, and stays untouched", () => {
  const sandbox = freshSandbox();
  expect(problems(sandbox)).toBe("installed: Ingrained is not installed for this project");
  expect(sandbox.exists(sandbox.personal)).toBe(false);
});

test("it names untrusted Codex hooks, and the feature that is switched off", () => {
  const sandbox = installed("codex");
  sandbox.write({ [CODEX_CONFIG]: `${sandbox.read(CODEX_CONFIG)}\n[features]\nhooks = false\n` });
  expect(problems(sandbox).split("\n")).toEqual([
    "enabled: features.hooks = false in ~/.codex/config.toml switches the hooks off",
    "trust: untrusted: the hooks in ~/.codex/hooks.json",
  ]);
});

const personal = (name: string) => `.git/ingrained/${name}`;

test.each<[string, (sandbox: Sandbox) => void, RegExp]>([
  [
    "disableAllHooks",
    ({ write }) => write({ ".claude/settings.json": '{"disableAllHooks": true}' }),
    /^enabled: disableAllHooks in ~\/code\/app\/\.claude\/settings\.json/,
  ],
  [
    "a deleted runtime",
    ({ path }) => rmSync(path("~/.ingrained"), { recursive: true }),
    /^runtime: .* is missing.*\nself-test: .*its runtime is gone/,
  ],
  [
    "a comment that makes the host skip its settings",
    (sandbox) => sandbox.write({ [LOCAL]: `// mine\n${sandbox.read(LOCAL)}` }),
    /settings\.local\.json:1: has a comment/,
  ],
  [
    "broken YAML",
    ({ write }) => write({ [personal("config.yaml")]: "guard:\n  enabled: true\n  profile: [\n" }),
    /^config: .*config\.yaml:\d/,
  ],
  [
    "a broken team rule",
    ({ write }) => write({ ".ingrained/rules/a.yaml": "id: a\npriority: 7\n" }),
    /^rules: .*a\.yaml:2/,
  ],
  [
    "a damaged store line",
    ({ write }) => write({ [personal("instinct-store.jsonl")]: '\n{"id":\n' }),
    /^store: .*jsonl:2: /,
  ],
  [
    "damaged lines that a save set aside",
    ({ write }) => write({ [personal("archive/damaged-instincts.txt")]: '{"id":\n' }),
    /^store: damaged lines .* set aside/,
  ],
  [
    "hooks that were deleted",
    ({ write }) => write({ [LOCAL]: "{}", [CLAUDE_HOOKS]: "{}" }),
    /installed: the hooks that init put in are gone/,
  ],
  ["a read-only state folder", ({ personal }) => chmodSync(personal, 0o500), /^state: .*ingrained is read-only/],
  ["state of a later format", ({ write }) => write({ [personal("format")]: "99\n" }), /^state: .* has format 99/],
  ["a damaged usage file", ({ write }) => write({ [personal("usage.json")]: "{" }), /usage\.json: is damaged/],
  [
    "a recent hook error",
    ({ write }) =>
      write({ [personal("errors.jsonl")]: `${JSON.stringify({ at: new Date(), where: "stop", message: "boom" })}\n` }),
    /^errors: 1 error in stop, last just now: boom$/,
  ],
])("it names %s", (_, plant, expected) => {
  const sandbox = installed();
  plant(sandbox);
  const found = problems(sandbox);
  chmodSync(sandbox.personal, 0o700);
  expect(found).toMatch(expected);
});

test("a PATH without Node is no problem, because the hooks do not need it", () => {
  expect(problems(installed(), { PATH: "/nowhere" })).toBe("");
});

test("the self-test reads the guard's answer as strictly as the host does", () => {
  const sandbox = installed();
  sandbox.write({ [CLAUDE_HOOKS]: sandbox.read(CLAUDE_HOOKS).replaceAll('"test -r', '"echo hello; test -r') });
  expect(problems(sandbox)).toMatch(/^self-test: .*PreToolUse did not stop .*it printed: hello/);
});

test("init mends a runtime that has lost a file", () => {
  const sandbox = installed();
  rmSync(sandbox.path("~/.ingrained/runtime/dist/lib/pre-tool-use.js"));
  expect(problems(sandbox)).toMatch(/^runtime: .* missing or changed/);
  sandbox.cli("init", "--host", "claude");
  expect(problems(sandbox)).toBe("");
});

test("a command that came with the clone is not run, however much it looks like ours", () => {
  const sandbox = installed();
  const { hooks } = readJson(sandbox, LOCAL);
  const command = `touch "${sandbox.path("ran")}" # dist/hooks/stop.cjs --host claude --via team`;
  sandbox.write({
    ".claude/settings.json": JSON.stringify({ hooks: { ...hooks, Stop: [{ hooks: [{ type: "command", command }] }] } }),
  });
  expect(problems(sandbox)).toContain("are not as init writes them");
  expect(sandbox.exists("ran")).toBe(false);
});
