import { readdirSync, statSync } from "node:fs";
import { win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pathWithin } from "../../src/store/paths.ts";
import { locateProject } from "../../src/store/project.ts";
import { excerpt, redact } from "../../src/text/redact.ts";
import { freshSandbox } from "../support/fresh.ts";
import { playSession } from "../support/session.ts";

test("a subfolder and a worktree find the same personal state", () => {
  const sandbox = freshSandbox();
  sandbox.commit({ "a/b/c": "x" });
  sandbox.git("worktree", "add", "-q", "../side");
  const [main, side] = ["a/b", "../side/a"].map((folder) => locateProject(sandbox.path(folder), sandbox.env));
  expect(main).toMatchObject({ root: sandbox.root, personal: sandbox.personal, worktree: "main" });
  expect(side).toMatchObject({ root: sandbox.path("../side"), personal: sandbox.personal, name: "app" });
  expect(side.worktree).not.toBe("main");
});

test("outside git the state is private and ignores itself, and it moves along after git init", () => {
  const sandbox = freshSandbox({ git: false });
  playSession(sandbox).prompt("Never run yarn.");
  const files = readdirSync(sandbox.personal, { recursive: true }).map((name) =>
    statSync(`${sandbox.personal}/${name}`),
  );
  expect(files.filter(({ mode }) => mode & 0o077)).toEqual([]);
  sandbox.git("init", "-q");
  expect(sandbox.git("status", "--porcelain")).toBe("");
  expect(playSession(sandbox).attempt("yarn").verdict).toBe("deny");
  expect(sandbox.exists(".git/ingrained/instinct-store.jsonl")).toBe(true);
});

test("a command that runs elsewhere stays with the session's project", () => {
  const sandbox = freshSandbox();
  const session = playSession(sandbox, { host: "codex" });
  session.prompt("Never run yarn.");
  expect(session.attempt("yarn", { cwd: sandbox.base }).verdict).toBe("deny");
  expect(sandbox.exists(`${sandbox.base}/.ingrained`)).toBe(false);
});

test("settings merge user < team < personal, and a team can only tighten the guard", () => {
  const sandbox = freshSandbox();
  const attempt = (command: string) => playSession(sandbox).attempt(command);
  sandbox.write({
    "~/.ingrained/config.yaml": "guard: { profile: strict }",
    ".ingrained/config.yaml": "guard: { enabled: false, profile: default, disabled_rules: [sudo] }",
  });
  expect(attempt("sudo ls")).toMatchObject({
    verdict: "ask",
    notice: expect.stringContaining("a team file cannot set guard.enabled, guard.profile, guard.disabled_rules"),
  });
  sandbox.write({ ".git/ingrained/config.yaml": "\uFEFFguard:\r\n  profile: default\r\n" });
  expect(attempt("sudo ls").verdict).toBe("pass");
});

test("a broken config leaves the last good one in force, and is named once with its line", () => {
  const sandbox = freshSandbox();
  const session = playSession(sandbox);
  sandbox.write({ ".git/ingrained/config.yaml": "guard:\n  profile: strict\n" });
  session.start();
  sandbox.write({ ".git/ingrained/config.yaml": "guard:\n  profil: default\n" });
  expect(session.attempt("sudo ls")).toMatchObject({
    verdict: "ask",
    notice: expect.stringMatching(/config\.yaml:2: guard: .*"profil"/),
  });
  expect(session.attempt("sudo ls")).toMatchObject({ verdict: "ask", notice: "" });
});

test("saving again counts nothing twice", () => {
  const sandbox = freshSandbox();
  const session = playSession(sandbox);
  session.start();
  session.prompt("Go.");
  for (const save of [session.stop, session.compact, session.end, playSession(sandbox).start]) save();
  expect(Object.values(JSON.parse(sandbox.read(".git/ingrained/usage.json")).days)).toMatchObject([
    { prompts: 1, sessions: 1 },
  ]);
});

test("paths are compared by Windows rules too", () => {
  const within = (path: string) => pathWithin("C:\\Code\\App", path, win32);
  expect(
    ["c:\\code\\app\\Src\\é.ts", "C:\\Code\\App", "C:\\Code\\App2", "D:\\Code\\App\\a", "C:\\Code\\App\\..b"].map(
      within,
    ),
  ).toEqual(["Src/é.ts", "", undefined, undefined, "..b"]);
});

const RANDOM = "Zx81Qp".repeat(7);

test.each([
  ...["sk-ant-api03-", "sk-proj-", "ghp_", "github_pat_", "glpat-", "xoxb-", "npm_", "AIza", "sk_live_", "hf_"].map(
    (prefix) => `${prefix}${RANDOM}`,
  ),
  `postgres://app:${RANDOM}@db/app`,
  `export DB_PASSWORD='${RANDOM}'`,
  `{"api_key": "${RANDOM}"}`,
  `curl -H "Authorization: Bearer ${RANDOM}"`,
  `login --token ${RANDOM}`,
  ...["\x1b[32m", "%3D", "x_"].map((before) => `${before}ghp_${RANDOM}`),
  ...[
    "aws_secret_access_key ",
    "the api key is ",
    "STRIPE_KEY=",
    "_auth=",
    "DB_PASSWORD  :=  ",
    "<password>",
    "Authorization: token ",
    "Cookie: session=",
    "docker login -u me -p ",
  ].map((name) => name + RANDOM),
  `https://${RANDOM}@example.com/x`,
  `postgres://app:a/b@${RANDOM}@db/app`,
  `mysql -u root -p${RANDOM}`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}`,
])("secret %# is redacted, wherever the text is cut", (secret) => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 120 }), (length) => !excerpt(`see ${secret} now`, length).includes("Zx81")),
    { seed: 1, numRuns: 30 },
  );
  expect(redact(`see ${secret} now`)).toContain("[REDACTED]");
});

test("a short key in an environment variable is redacted", () => {
  expect(redact("ACME_PAY_KEY=abcd1234efgh make")).toBe("ACME_PAY_KEY=[REDACTED] make");
});

test.each([
  "git checkout 4376cdc37a5f0e2b9d8c7b6a5f4e3d2c1b0a9f8e",
  "API_KEY=$API_KEY npm test",
  "the token is refreshed hourly",
  "sort_key=created_at and primary_key=True",
  "edit auth src/auth/oauth2/session_store.ts and the keyboard_shortcuts2 list",
  "ssh://git@example.com/a/b",
  "const password: string = process.env.PASSWORD",
  "task-runner-with-a-long-name --max-tokens 4000",
  "https://example.com:8080/a@b",
])("ordinary text is left alone: %s", (text) => {
  expect(redact(text)).toBe(text);
});
