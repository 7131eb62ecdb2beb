import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { busyProject, COLLECT_GARBAGE, engineIn } from "./support.ts";

const everything = (app) => ({
  files: app.tree(),
  index: app.git("ls-files", "--stage"),
  branches: app.git("for-each-ref", "refs/heads"),
  stashes: app.git("stash", "list", "--format=%H %gs"),
});

describe("work comes back byte for byte, even after git has collected its garbage", () => {
  test.each([
    ["git reset --hard", "", ["src/app.ts", "src/staged.ts"]],
    [
      "git reset --hard",
      "git mv README.md README; rm src/clean.ts; git add src/app.ts; echo again >> src/app.ts",
      ["src/app.ts"],
    ],
    ["git reset --hard", "git add src/app.ts; git show HEAD:src/app.ts > src/app.ts; git rm -qf src/staged.ts", []],
    ["git clean -fdx", "", ["src/new.ts", ".env", "dev.sqlite"]],
    ["rm -rf src", "chmod 600 src/clean.ts; chmod +x src/new.ts; ln -s ../nowhere src/link", ["src"]],
    ["git rm -rf src", "", ["src/app.ts"]],
    ["git stash drop", "git stash -qu -m 'half done'", []],
    ["git stash clear", "git stash -q; git stash -qu", []],
    ["git branch -D side", "git checkout -qb side; git commit -qam side; git checkout -q main", []],
    [
      "git reset --hard HEAD~2",
      "git commit -qam one; git rm -q README.md; git commit -qm two; echo more >> src/app.ts",
      ["src/app.ts"],
    ],
  ])("%s after `%s`", async (command, setUp, paths) => {
    const app = busyProject();
    app.sh(setUp);
    const before = everything(app);
    await app.take("command", paths);
    app.sh(`${command}; ${COLLECT_GARBAGE}`);
    expect(everything(app)).not.toEqual(before);
    await app.take("stop");
    expect((await app.undo()).failed).toEqual([]);
    expect(everything(app)).toEqual(before);
    app.git("fsck", "--full");
    expect(app.plan().checkpoint).toBeUndefined();
  });

  test("an opaque script that deletes and resets, clean files and commits included", async () => {
    const app = busyProject();
    app.sh("git commit -qm staged");
    const before = everything(app);
    await app.take("prompt");
    app.agent(`git reset -q --hard HEAD~; git clean -qfdx; ${COLLECT_GARBAGE}; rm src/clean.ts`);
    await app.take("stop");
    await app.undo();
    expect(everything(app)).toEqual(before);
  });
});

test("undo picks the most recent loss, not the newest checkpoint, and leaves later work alone", async () => {
  const app = busyProject();
  const { id } = await app.take("command", ["src"]);
  app.sh("rm -rf src; echo Rewritten > README.md; echo new > NEWS");
  await app.take("stop");
  app.write({ "README.md": "Rewritten by hand\n" });
  await app.take("prompt");
  app.agent("echo more >> NEWS");
  await app.take("stop");
  expect(app.plan().checkpoint.id).toBe(id);
  await app.undo();
  expect(["src/app.ts", "README.md", "NEWS"].map(app.read)).toEqual([
    "one\ntwo\nthree\nmine\n",
    "Rewritten by hand\n",
    "new\nmore\n",
  ]);
});

test("each undo goes one loss further back, and does not revert what was done to a restored file", async () => {
  const app = busyProject();
  await app.take("command", [".env"]);
  app.sh("rm .env");
  await app.take("command", ["src/new.ts"]);
  app.sh("rm src/new.ts");
  await app.undo();
  expect([app.exists("src/new.ts"), app.exists(".env")]).toEqual([true, false]);
  app.write({ "src/new.ts": "worked on since\n" });
  await app.undo();
  expect([app.read("src/new.ts"), app.exists(".env")]).toEqual(["worked on since\n", true]);
});

test("a loss that was undone stays settled, even if the undo was killed before its closing checkpoint", async () => {
  const app = busyProject();
  await app.take("command", [".env"]);
  app.sh("rm .env");
  await app.undo();
  app.sh(`rm .git/ingrained/checkpoints/lines/main/*-${app.list()[0].id}.json; echo MODE=new > .env`);
  expect(app.plan().checkpoint).toBeUndefined();
});

test("files and folders that took each other's places are put right", async () => {
  const app = busyProject();
  app.sh("rm README.md; mkdir README.md; echo inner > README.md/inner; rm -r src; ln -s .. src");
  const before = app.tree();
  await app.take("command", ["README.md", "src"]);
  app.sh("git reset -q --hard");
  expect((await app.undo()).movedAside).toEqual([]);
  expect(app.tree()).toEqual(before);
});

test("an undo can be undone", async () => {
  const app = busyProject();
  app.sh("git commit -qam work; echo more >> README.md");
  await app.take("command", ["README.md", "src/new.ts"]);
  app.sh("git reset -q --hard HEAD~; rm src/new.ts; echo later > README.md");
  const beforeUndo = everything(app);
  const { reverse } = await app.undo();
  expect(everything(app)).not.toEqual(beforeUndo);
  await app.undo(reverse);
  expect(everything(app)).toEqual(beforeUndo);
});

test.each([
  ["a commit", "git add -A; git commit -qm all"],
  ["an amend", "git commit -q --amend -m better"],
  ["a rename", "mv src/new.ts src/renamed.ts; git mv src/clean.ts src/tidy.ts"],
  ["a stash", "git stash -qu"],
  ["a popped stash", "git stash pop -q"],
  ["a change of branch", "git checkout -q side"],
  ["deleting a merged branch", "git branch -qd merged"],
  ["renaming a branch", "git branch -m side other"],
  ["adding to files", "echo more >> src/app.ts; echo more >> README.md; echo new > NEWS"],
  ["unstaging", "git reset -q"],
])("%s is no loss", async (_what, command) => {
  const app = busyProject();
  app.sh(
    "git branch merged; git checkout -qb side; git rm -q README.md; git commit -qm side README.md; git checkout -q main",
  );
  app.sh("echo stashed >> README.md; git stash push -q README.md");
  await app.take("prompt");
  app.agent(command);
  expect(app.plan().checkpoint).toBeUndefined();
});

test("paths narrow an undo, and with an id they bring back any older version", async () => {
  const app = busyProject();
  const { id } = await app.take("prompt");
  app.agent("rm -r src .env; echo more >> README.md");
  await app.undo(undefined, "src/app.ts");
  expect([readdirSync(app.path("src")), app.exists(".env")]).toEqual([["app.ts"], false]);
  await app.undo(id, "README.md");
  expect(app.read("README.md")).toBe("# App\n\nIt does things.\n");
});

test("an older checkpoint brings back what the agent has destroyed at any time since", async () => {
  const app = busyProject();
  const { id } = await app.take("prompt");
  app.agent("echo more >> README.md");
  await app.take("stop");
  app.agent("rm .env");
  app.sh("rm src/new.ts");
  expect(app.plan(id)).toMatchObject({ files: [{ path: ".env" }], leftAlone: ["README.md", "src/new.ts"] });
});

test("lost commits get a branch of their own when theirs has moved on", async () => {
  const app = busyProject();
  app.git("commit", "-qam", "lost");
  const lost = app.git("rev-parse", "HEAD").trim();
  await app.take("command");
  app.sh("git reset -q --hard HEAD~");
  await app.take("stop");
  app.commit({ later: "later\n" }, "later");
  await app.undo();
  expect(app.git("log", "-1", "--format=%s")).toBe("later\n");
  expect(app.git("rev-parse", `recovered-${lost.slice(0, 7)}-main`).trim()).toBe(lost);
});

test("empty and private folders come back as they were", async () => {
  const app = busyProject();
  app.sh("mkdir -p uploads/empty; mkdir -m 700 keys; echo k > keys/k");
  await app.take("prompt");
  app.agent("git clean -qfd");
  await app.undo();
  expect([app.exists("uploads/empty"), statSync(app.path("keys")).mode & 0o777]).toEqual([true, 0o700]);
});

test("undo never writes through a symlink, nor over what it could not checkpoint", async () => {
  const app = busyProject({ max_file_mb: 0.001 });
  await app.take("command", ["src", ".env", "dev.sqlite"]);
  app.sh("rm -r src .env; mkdir ../elsewhere .env; ln -s ../elsewhere src; echo x > .env/x; seq 1000 > dev.sqlite");
  const { movedAside } = await app.undo();
  expect(readdirSync(app.path("../elsewhere"))).toEqual([]);
  expect(movedAside.map(({ to }) => to).sort()).toEqual([
    ".env.before-undo",
    "dev.sqlite.before-undo",
    "src.before-undo",
  ]);
  expect(app.read("dev.sqlite.before-undo")).toContain("1000");
  expect(app.read("src/new.ts")).toBe("untracked\n");
});

test("a damaged copy is reported instead of restored, and the other files come back", async () => {
  const app = busyProject();
  await app.take("prompt");
  app.agent("echo junk > .git/ingrained/checkpoints/contents/$(git hash-object .env); rm .env src/new.ts");
  expect((await app.undo()).failed).toEqual([{ what: ".env", reason: "has no good copy left" }]);
  expect([app.exists(".env"), app.exists("src/new.ts")]).toEqual([false, true]);
});

test("a damaged checkpoint does not stand in the way of the others", async () => {
  const app = busyProject();
  await app.take("prompt");
  app.agent("rm .env");
  const { id, state } = await app.take("stop");
  app.write({ [`.git/ingrained/checkpoints/contents/${state}`]: "junk" });
  expect(() => app.plan(id)).toThrow(/damaged/);
  await app.undo();
  expect(app.read(".env")).toBe("MODE=local-only\n");
});

test("each worktree has its own line, which outlives the worktree", async () => {
  const app = busyProject();
  app.sh("git worktree add -q ../other");
  const other = engineIn(app, {}, "../other");
  other.sh("echo theirs > draft");
  const { id } = await other.take("command", ["draft"]);
  expect(() => app.plan(id)).toThrow(/belongs to the worktree/);
  app.sh("git worktree remove --force ../other");
  expect(app.list()).toEqual([]);
  app.sh("git worktree add -q ../other other");
  await other.undo();
  expect([app.read("../other/draft"), app.exists("draft")]).toEqual(["theirs\n", false]);
});
