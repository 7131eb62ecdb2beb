import { expect, test } from "vitest";
import { freshSandbox } from "../support/fresh.ts";
import { playSession } from "../support/session.ts";
import { busyProject, treeOf } from "./support.ts";

test("undo previews, needs a yes, restores, and says how to take it back", async () => {
  const app = busyProject();
  const before = app.tree();
  const { id } = await app.take("prompt");
  app.agent("git reset -q --hard; rm .env");
  const damaged = app.tree();
  const line = treeOf(app.path(".git/ingrained/checkpoints/lines"));

  const { stdout } = app.cli("undo", "--dry-run");
  expect(stdout).toMatch(
    new RegExp(
      `^Checkpoint ${id}, .*\n  restore  .env\n  replace  src/app.ts\n  restore  src/staged.ts\n  index    src/staged.ts\n$`,
    ),
  );
  expect(app.cli("undo")).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect([app.tree(), treeOf(app.path(".git/ingrained/checkpoints/lines"))]).toEqual([damaged, line]);

  const reverse = app.cli("undo", "--yes").stdout.match(/run `ingrained undo (\w+)`/)[1];
  expect(app.tree()).toEqual(before);
  expect(app.lines("audit.jsonl")).toMatchObject([{ type: "undo", checkpoint: id }]);
  expect(app.json("undo", reverse.toUpperCase(), "--yes").restored).toBe(true);
  expect(app.tree()).toEqual(damaged);
});

test("paths after -- are taken from the current folder, and may not leave the worktree", async () => {
  const app = busyProject();
  await app.take("prompt");
  app.agent("rm src/app.ts src/new.ts");
  expect(app.run("cli.cjs", ["undo", "--yes", "--", "new.ts"], { cwd: "src" }).status).toBe(0);
  expect([app.exists("src/new.ts"), app.exists("src/app.ts")]).toEqual([true, false]);
  expect(app.cli("undo", "--", "../other")).toMatchObject({ status: 1, stderr: expect.stringContaining("is outside") });
  expect(app.cli("undo", "src/app.ts").stderr).toContain("Paths go after `--`");
});

test("a held index.lock is reported, the files come back, and a second run finishes", async () => {
  const app = busyProject();
  const status = app.git("status", "--porcelain");
  const { id } = await app.take("command");
  app.sh("git reset -q --hard; touch .git/index.lock");
  expect(app.cli("undo", "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("index.lock") });
  expect(app.read("src/app.ts")).toContain("mine");
  app.sh("rm .git/index.lock");
  expect(app.cli("undo", id, "--yes").status).toBe(0);
  expect(app.git("status", "--porcelain")).toBe(status);
});

test("show gives the diff, and no secret", async () => {
  const app = busyProject();
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  const key = ["-----BEGIN ", "PRIVATE KEY-----\n", "keyline\n".repeat(9), "-----END ", "PRIVATE KEY-----\n"].join("");
  app.write({ id_rsa: "shh-key\n", "data/local.txt": "shh-ignored\n", "notes.md": `use ${token}\n\u001b[2J\n${key}` });
  const { id } = await app.take("prompt");
  app.agent("rm -r .env id_rsa data notes.md src/new.ts; git checkout src/app.ts");
  const { stdout } = app.cli("checkpoints", "show", id.slice(0, 4));
  expect(stdout).toContain(" three\n+mine");
  expect(stdout).toContain(".env: deleted since; may hold secrets");
  const json = app.json("checkpoints", "show", id);
  expect(json.diff).toHaveLength(6);
  for (const secret of ["local-only", "shh-", token, "keyline", "\u001b"])
    expect(stdout + JSON.stringify(json)).not.toContain(secret);
  expect(app.json("checkpoints", "show", id, "src/new.ts").diff).toMatchObject([
    { path: "src/new.ts", since: "deleted" },
  ]);
});

test("the list gives time, session, occasion and size, and names what was skipped", async () => {
  const app = busyProject({ max_file_mb: 0.001 });
  app.write({ "big.bin": Buffer.alloc(5000) });
  const { id } = await app.take("stop");
  const { stdout } = app.cli("checkpoints");
  expect(stdout).toMatch(new RegExp(`${id} +\\d{4}-\\d\\d-\\d\\d [\\d:]{8} +s1 +5 +1 KB +at the end of a turn`));
  expect(stdout).toContain("Skipped: big.bin");
  expect(app.json("checkpoints")).toMatchObject([{ id, session: "s1", trigger: "stop" }]);
});

test("with no checkpoints the commands say so, and write nothing", () => {
  const app = freshSandbox();
  expect(app.json("checkpoints")).toEqual([]);
  expect(app.cli("undo")).toMatchObject({ status: 0, stdout: expect.stringContaining("no checkpoints") });
  expect(app.cli("checkpoints", "show", "abc")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no checkpoint "abc"'),
  });
  expect(app.exists(".git/ingrained")).toBe(false);
});

test.each(["rm .gitignore", "echo dist > .gitignore", "git rm -q .gitignore; git commit -qm gone"])(
  "show keeps back what git ignored at the time, also after `%s`",
  async (script) => {
    const app = busyProject();
    app.write({ "data/local.txt": "shh-ignored\n" });
    const { id } = await app.take("prompt");
    app.agent(`${script}; rm -r data`);
    for (const paths of [[], ["data"]])
      expect(app.cli("checkpoints", "show", id, ...paths).stdout).toMatch(/local.txt: deleted since; may hold secrets/);
  },
);

test("forgotten words leave the list of checkpoints and the report, and undo still works", () => {
  const app = busyProject();
  const session = playSession(app);
  session.prompt("Reset the data of Project Falcon");
  session.attempt("./reset.sh");
  app.sh("rm .env");
  app.cli("memory", "forget", "project falcon", "--yes");
  expect(app.list()).toMatchObject([{ subject: "Reset the data of [forgotten]" }]);
  expect(app.cli("report", "--json").stdout).not.toContain("Falcon");
  expect(app.json("undo", "--yes").files).toMatchObject([{ path: ".env", action: "restore" }]);
});
