import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { samplePayload } from "../../src/hosts/hook-json.ts";
import { DEFAULT_CONFIG } from "../../src/model/config.ts";
import { freshSandbox } from "../support/fresh.ts";
import { createSandbox, DIST, type Sandbox } from "../support/sandbox.ts";
import { BOTH, CODEX_CONFIG, CODEX_HOOKS, guardHandler, LOCAL, otherBuild, readJson, snapshot } from "./support.ts";

const THEIRS = '{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "lint" }] }]\r\n\t}\r\n}';

/** Runs the installed guard as its host would, and tells whether it took the event. */
function acts(sandbox: Sandbox, file: string, cwd = ".", state = sandbox.personal) {
  const { command, args } = guardHandler(sandbox, file);
  const session = `s${Math.random().toString(36).slice(2)}`;
  const input = samplePayload("PreToolUse", session, sandbox.path(cwd), "ls");
  const run = spawnSync(command, args ?? [], { shell: !args, cwd: sandbox.path(cwd), env: sandbox.env, input });
  expect([run.status, `${run.stdout}${run.stderr}`]).toEqual([0, ""]);
  return (
    sandbox.exists(state) &&
    readdirSync(sandbox.path(state), { recursive: true }).some((name) => name.includes(session))
  );
}

function sibling(sandbox: Sandbox) {
  sandbox.git("init", "-q", "../other");
  return ["../other", "../other/.git/ingrained"] as const;
}

test("init leaves git status clean, can be run twice, and uninstall puts every byte back", () => {
  const sandbox = freshSandbox();
  sandbox.write({
    [LOCAL]: `\uFEFF${THEIRS}`,
    [CODEX_HOOKS]: `\uFEFF${THEIRS}`,
    [CODEX_CONFIG]: '# mine\r\nmodel = "x"',
    "~/.claude.json": '{"projects":{},"token":"hunter2"}',
  });
  chmodSync(sandbox.path("~/.claude.json"), 0o640);
  const before = snapshot(sandbox);
  expect(sandbox.json("init", ...BOTH, "--dry-run").changes.length).toBeGreaterThan(5);
  expect([snapshot(sandbox), sandbox.exists(sandbox.personal)]).toEqual([before, false]);

  const { stdout } = sandbox.cli("init", ...BOTH, "--json");
  expect(JSON.parse(stdout).stepsLeft).toEqual([expect.stringContaining("Trust all")]);
  expect(stdout + sandbox.read("~/.ingrained/installs.json")).not.toContain("hunter2");
  expect(sandbox.git("status", "--porcelain")).toBe("");
  expect(sandbox.read(CODEX_CONFIG)).not.toContain("trusted_hash");
  expect(JSON.parse(sandbox.read(CODEX_HOOKS)).hooks.Stop).toHaveLength(2);
  expect(sandbox.json("init", ...BOTH).changes).toEqual([]);

  expect(sandbox.json("uninstall").kept).toEqual([sandbox.personal]);
  expect(snapshot(sandbox)).toEqual(before);
});

test("files and folders that init made go again, and the data only with --purge", () => {
  const sandbox = freshSandbox({ git: false });
  const before = snapshot(sandbox);
  sandbox.cli("init", ...BOTH);
  mkdirSync(sandbox.path("src"));
  expect(acts(sandbox, "~/.claude/settings.json", "src")).toBe(true);
  rmSync(sandbox.path("src"), { recursive: true });
  expect(sandbox.cli("uninstall", "--purge")).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(sandbox.cli("uninstall", "--purge", "--yes").status).toBe(0);
  expect(snapshot(sandbox)).toEqual(before);
});

test("what the host added after init survives uninstall, and stays out of git status", () => {
  const sandbox = freshSandbox();
  sandbox.cli("init", "--host", "claude");
  sandbox.write({ [LOCAL]: JSON.stringify({ ...readJson(sandbox, LOCAL), permissions: { allow: ["Bash(ls)"] } }) });
  sandbox.cli("uninstall");
  expect(readJson(sandbox, LOCAL)).toEqual({ permissions: { allow: ["Bash(ls)"] } });
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test.each([
  [LOCAL, '{\n  "a": 1\n  "b": 2\n}', ":3: is not valid JSON"],
  [LOCAL, '{\n  // mine\n  "a": 1\n}', ":2: has a comment or a trailing comma"],
  [CODEX_HOOKS, '{"hooks": {"Stop": {}}}', ': "hooks.Stop" must be a list'],
  [CODEX_CONFIG, "a = 1\n[oops\n", ":2: is not valid TOML"],
  ["~/.claude.json", Buffer.from("\uFEFF{}", "utf16le"), ": is not UTF-8"],
])("a %s that the host could not read is refused, and nothing is written", (file, content, message) => {
  const sandbox = freshSandbox();
  sandbox.write({ [file]: content });
  const before = snapshot(sandbox);
  expect(sandbox.cli("init", ...BOTH)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(sandbox.path(file) + message),
  });
  expect(snapshot(sandbox)).toEqual(before);
});

test("hooks run from a home with quotes, spaces and other letters, after the package is gone", () => {
  const outer = freshSandbox({ git: false, name: `it's "é" $HOME` });
  const sandbox = createSandbox({ parent: outer.root, name: "my 앱" });
  onTestFinished(sandbox.remove);
  execFileSync(process.execPath, [otherBuild(sandbox, "npx"), "init", ...BOTH], {
    cwd: sandbox.root,
    env: sandbox.env,
  });
  rmSync(join(sandbox.base, "npx"), { recursive: true });
  expect([acts(sandbox, LOCAL), acts(sandbox, CODEX_HOOKS)]).toEqual([true, true]);
});

test("Codex's shared hooks act only in enabled projects, and go with the last of them", () => {
  const sandbox = freshSandbox();
  const other = sibling(sandbox);
  sandbox.cli("init", "--host", "codex");
  expect([acts(sandbox, CODEX_HOOKS, ...other), sandbox.exists(other[1])]).toEqual([false, false]);
  const definitions = sandbox.read(CODEX_HOOKS);
  sandbox.cli("init", other[0], "--host", "codex");
  sandbox.cli("uninstall");
  expect(sandbox.read(CODEX_HOOKS)).toBe(definitions);
  expect([acts(sandbox, CODEX_HOOKS), acts(sandbox, CODEX_HOOKS, ...other)]).toEqual([false, true]);
  sandbox.cli("uninstall", other[0]);
  expect([sandbox.exists("~/.codex"), sandbox.exists("~/.ingrained")]).toEqual([false, false]);
});

test("--user acts everywhere with one set of hooks, and hands them back to the enabled projects", () => {
  const sandbox = freshSandbox();
  sandbox.cli("init", "--host", "codex");
  const forProjects = sandbox.read(CODEX_HOOKS);
  sandbox.cli("init", "--user", "--host", "codex");
  expect(readJson(sandbox, CODEX_HOOKS).hooks.Stop).toHaveLength(1);
  expect(acts(sandbox, CODEX_HOOKS, ...sibling(sandbox))).toBe(true);
  sandbox.cli("uninstall", "--user");
  expect(sandbox.read(CODEX_HOOKS)).toBe(forProjects);
});

test("--team writes no path of this machine, and is silent where there is no runtime", () => {
  const sandbox = freshSandbox();
  const team = [".claude/settings.json", ".codex/hooks.json"];
  sandbox.cli("init", "--team", ...BOTH);
  const files = sandbox.git("ls-files", "--others", "--exclude-standard").trim().split("\n");
  expect(files).toEqual([...team, ".ingrained/config.yaml"]);
  expect(files.map(sandbox.read).join()).not.toContain(sandbox.base);
  expect(team.map((file) => acts(sandbox, file))).toEqual([true, true]);
  rmSync(sandbox.path("~/.ingrained"), { recursive: true });
  expect(team.map((file) => acts(sandbox, file))).toEqual([false, false]);
  sandbox.cli("uninstall", "--team");
  expect([sandbox.git("status", "--porcelain"), sandbox.exists(LOCAL)]).toEqual(["", false]);
});

test.each([
  ["is tracked", { [LOCAL]: "{}\n" }],
  ["is let back in by .gitignore", { ".gitignore": "!.claude/**\n" }],
])("when settings.local.json %s, the user's settings are used", (_, files) => {
  const sandbox = freshSandbox();
  sandbox.commit(files);
  sandbox.cli("init", "--host", "claude");
  expect(sandbox.git("status", "--porcelain")).toBe("");
  expect(acts(sandbox, "~/.claude/settings.json")).toBe(true);
  expect(acts(sandbox, "~/.claude/settings.json", ...sibling(sandbox))).toBe(false);
});

test("the user's linked settings stay linked, and a link that came with the clone is not followed", () => {
  const sandbox = freshSandbox();
  sandbox.write({ "~/dotfiles/hooks.json": THEIRS, "~/elsewhere/keep": "", [CODEX_CONFIG]: "" });
  symlinkSync("../dotfiles/hooks.json", sandbox.path(CODEX_HOOKS));
  symlinkSync("../../elsewhere", sandbox.path(".claude"));
  sandbox.git("add", ".claude");
  const before = snapshot(sandbox);
  expect(sandbox.cli("init", "--team", ...BOTH).stderr).toContain("leads outside the project");
  sandbox.cli("init", ...BOTH);
  expect(acts(sandbox, "~/dotfiles/hooks.json")).toBe(true);
  expect(readdirSync(sandbox.path("~/elsewhere"))).toEqual(["keep"]);
  sandbox.cli("uninstall");
  expect(snapshot(sandbox)).toEqual(before);
});

test("the hosts are found by their folders, also where a variable has moved them", () => {
  const sandbox = freshSandbox();
  sandbox.write({ "~/a/x": "", "~/b/x": "" });
  const before = snapshot(sandbox);
  const env = { CLAUDE_CONFIG_DIR: sandbox.path("~/a"), CODEX_HOME: sandbox.path("~/b") };
  sandbox.run("cli.cjs", ["init"], { env });
  const files = ["~/a/.claude.json", "~/a/skills/ingrained-undo/SKILL.md", "~/b/hooks.json", "~/.claude", "~/.codex"];
  expect(files.map(sandbox.exists)).toEqual([true, true, true, false, false]);
  sandbox.cli("uninstall");
  expect(snapshot(sandbox)).toEqual(before);
});

test("run in a worktree, init sets up the main checkout; after a move it forgets the old place", () => {
  const sandbox = freshSandbox();
  sandbox.commit({ "a.txt": "a" });
  sandbox.git("worktree", "add", "-q", "../tree");
  sandbox.cli("init", "../tree", "--host", "claude");
  expect([sandbox.exists(LOCAL), sandbox.exists("../tree/.claude")]).toEqual([true, false]);
  renameSync(sandbox.root, sandbox.path("../moved"));
  sandbox.run("cli.cjs", ["init", "--host", "claude"], { cwd: "../moved" });
  expect(Object.keys(readJson(sandbox, "~/.claude.json").projects)).toEqual([sandbox.path("../moved")]);
  expect(sandbox.exists(sandbox.root)).toBe(false);
});

test("uninstall in a moved clone leaves nothing behind", () => {
  const sandbox = freshSandbox();
  sandbox.cli("init", ...BOTH);
  renameSync(sandbox.root, sandbox.path("../moved"));
  sandbox.run("cli.cjs", ["uninstall"], { cwd: "../moved" });
  expect([readdirSync(sandbox.home).sort(), readdirSync(sandbox.path("../moved"))]).toEqual([
    [".gitconfig", "code"],
    [".git"],
  ]);
});

test("projects that run init at the same moment are all installed", async () => {
  const sandbox = freshSandbox();
  const names = ["a", "b", "c"];
  for (const name of names) sandbox.git("init", "-q", `../${name}`);
  const init = (name: string) =>
    spawn(process.execPath, [join(DIST, "cli.cjs"), "init", sandbox.path(`../${name}`), ...BOTH], { env: sandbox.env });
  await Promise.all(names.map((name) => once(init(name), "exit")));
  expect(Object.keys(readJson(sandbox, "~/.claude.json").projects)).toHaveLength(3);
  expect(readJson(sandbox, CODEX_HOOKS).hooks.Stop).toHaveLength(1);
  sandbox.cli("uninstall", "--all");
  expect(readdirSync(sandbox.home).sort()).toEqual([".gitconfig", "code"]);
});

test("the starter config shows the real defaults, and never replaces the user's", () => {
  const sandbox = freshSandbox();
  const file = join(sandbox.personal, "config.yaml");
  sandbox.cli("init", "--host", "claude");
  expect(sandbox.read(file)).toMatch(/^# yaml-language-server: \$schema=file:.*runtime\/schemas\/config\.json\n/);
  expect(DEFAULT_CONFIG).toMatchObject(parse(sandbox.read(file).replace(/^# (?= |\w+:$)/gm, "")));
  sandbox.write({ [file]: "mode: economy\n" });
  sandbox.cli("init", "--host", "claude");
  expect(sandbox.read(file)).toBe("mode: economy\n");
});

test("an upgrade changes no handler, and a kill at any moment leaves the hooks working", async () => {
  const sandbox = freshSandbox();
  const options = { cwd: sandbox.root, env: sandbox.env };
  const builds = [otherBuild(sandbox, "next"), join(DIST, "cli.cjs")];
  const started = performance.now();
  sandbox.cli("init", "--host", "codex");
  const [whole, definitions] = [performance.now() - started, sandbox.read(CODEX_HOOKS)];
  for (const share of [0.3, 0.45, 0.6, 0.7, 0.8, 0.9]) {
    const child = spawn(
      process.execPath,
      [builds[sandbox.exists("~/.ingrained/runtime/templates/build") ? 1 : 0], "init", "--host", "codex"],
      options,
    );
    const ended = once(child, "exit");
    await setTimeout(whole * share);
    child.kill("SIGKILL");
    await ended;
    expect(acts(sandbox, CODEX_HOOKS)).toBe(true);
  }
  sandbox.cli("init", "--host", "codex");
  execFileSync(process.execPath, [builds[0], "init", "--host", "codex"], options);
  expect(sandbox.read("~/.ingrained/runtime/templates/build")).toBe("next");
  expect(sandbox.read(CODEX_HOOKS)).toBe(definitions);
  expect(readdirSync(sandbox.path("~/.ingrained/versions"))).toHaveLength(2);
});

test("the home folder is no project", () => {
  expect(freshSandbox().cli("init", "../..")).toMatchObject({ status: 1, stderr: expect.stringContaining("--user") });
});

test("--purge of the user's install takes the archived memories too", () => {
  const sandbox = freshSandbox();
  sandbox.write({ "~/.ingrained/MEMORY.md": "- A fact\n", "~/.ingrained/archive/memory.jsonl": "{}\n" });
  sandbox.cli("uninstall", "--user", "--purge", "--yes");
  expect(sandbox.exists("~/.ingrained")).toBe(false);
});
