import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../src/model/time.ts";
import { freshSandbox } from "../support/fresh.ts";
import { busyProject, COLLECT_GARBAGE, engineIn, treeOf } from "./support.ts";

const withoutOurs = (gitFolder: string) =>
  Object.entries(treeOf(gitFolder)).filter(([path]) => !path.startsWith("/ingrained/"));
const storedFiles = ({ personal }) =>
  readdirSync(join(personal, "checkpoints"), { recursive: true }).map((name) => join(personal, "checkpoints", name));
const storedBytes = (app) =>
  storedFiles(app).reduce((sum, file) => sum + (statSync(file).isFile() ? statSync(file).size : 0), 0);

test("a checkpoint changes no byte of the repository or the worktree, and keeps its own files private", async () => {
  const app = busyProject();
  app.sh("git stash -q; git stash apply -q --index; git branch side");
  const before = [withoutOurs(app.path(".git")), app.tree()];
  const checkpoint = await app.take("prompt");
  expect(checkpoint).toMatchObject({ partial: false, counts: { files: 5, staged: 1, branches: 2, stashes: 1 } });
  expect([withoutOurs(app.path(".git")), app.tree()]).toEqual(before);
  expect(storedFiles(app).filter((file) => statSync(file).mode & 0o077)).toEqual([]);
});

test("a mirror push carries nothing of a checkpoint", async () => {
  const app = busyProject();
  await app.take("prompt");
  app.agent("git init -q --bare ../mirror; git push -q --mirror ../mirror");
  expect(app.sh("git -C ../mirror cat-file --batch-all-objects --batch")).not.toMatch(/local-only|untracked|mine/);
});

test("no hook, filter or monitor runs, and a filtered file comes back as it was on disk", async () => {
  const app = engineIn(freshSandbox());
  app.git("config", "filter.rot.clean", "touch ../ran; tr a-z n-za-m");
  app.commit({ ".gitattributes": "*.txt filter=rot ident\n", "a.txt": "plain $Id: kept $\n" });
  app.write({ ".git/hooks/post-index-change": "#!/bin/sh\ntouch ../ran\n" });
  chmodSync(app.path(".git/hooks/post-index-change"), 0o755);
  app.sh(
    "git config core.fsmonitor .git/hooks/post-index-change; git config --global filter.rot.clean 'touch ../ran'; touch a.txt; rm ../ran",
  );
  await app.take("prompt");
  expect(app.exists("../ran")).toBe(false);
  app.agent("rm a.txt");
  await app.undo();
  expect(app.read("a.txt")).toBe("plain $Id: kept $\n");
});

test.each(["--assume-unchanged", "--skip-worktree"])("a change hidden by %s is held", async (flag) => {
  const app = busyProject();
  app.sh(`git update-index ${flag} README.md; echo local > README.md`);
  await app.take("prompt");
  app.agent("rm README.md");
  await app.undo();
  expect(app.read("README.md")).toBe("local\n");
});

test("nothing changed means no new checkpoint, and equal content is stored once", async () => {
  const app = busyProject();
  const photo = randomBytes(200_000);
  app.write({ "a.png": photo, "b.png": photo });
  const first = await app.take("prompt");
  app.agent("touch README.md src/*");
  expect((await app.take("command", ["src"])).id).toBe(first.id);
  app.write({ "src/new.ts": "untrackeD\n" });
  expect((await app.take("stop")).id).not.toBe(first.id);
  expect(app.list()).toHaveLength(2);
  expect(storedBytes(app)).toBeLessThan(250_000);
});

test("what tools can rebuild is passed over, and what is too large is named", async () => {
  const app = busyProject({ max_file_mb: 0.01 });
  app.write({
    "node_modules/x/index.js": "x",
    "dist/app.js": "x",
    "build/notes.md": "not ignored",
    "video.mp4": randomBytes(20_000),
  });
  app.write(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`data/${n}.csv`, ""])));
  app.sh("git init -q tools; touch tools/x");
  const { counts, skipped } = await app.take("prompt");
  expect(counts.files).toBe(7);
  expect(skipped).toEqual([
    { path: "data", reason: "is too large a folder" },
    { path: "video.mp4", reason: "is over 0.01 MB" },
  ]);
  expect((await app.take("command", ["data", "tools", "dist/app.js"])).counts.files).toBe(7 + 1001 + 1);
});

test("the paths at stake are held even when the deadline leaves no time for the rest", async () => {
  const app = busyProject();
  const before = app.tree();
  expect((await app.take("command", ["src", ".env"], { withinMs: 0 })).partial).toBe(true);
  app.sh("rm -rf src .env");
  await app.undo();
  expect(app.tree()).toEqual(before);
});

test("with no time to copy the whole history, a branch's own commits are still kept", async () => {
  const app = busyProject();
  app.sh("git checkout -qb side; git commit -qam side; git checkout -q main");
  const tip = app.git("rev-parse", "side");
  await app.take("command", [], { withinMs: 0 });
  app.sh(`git branch -qD side; ${COLLECT_GARBAGE}`);
  await app.undo();
  expect(app.git("rev-parse", "side")).toBe(tip);
  expect(app.git("show", "side:src/app.ts")).toContain("mine");
  expect((await app.take("prompt")).skipped).toEqual([]);
});

test.each([
  ["with no commits", "git init -q; git add a"],
  ["with SHA-256 objects", "git init -q --object-format=sha256; git add .; git commit -qm a; echo more >> a"],
  ["with index.lock held", "git init -q; git add a; git commit -qm a; touch .git/index.lock"],
  ["on a detached HEAD", "git init -q; git add a; git commit -qm a; git checkout -q --detach"],
  ["with a split index", "git init -q; git config core.splitIndex true; git add a; git commit -qm a"],
  [
    "in a shallow clone",
    'git init -q ../o; git -C ../o commit -qm 1 --allow-empty; git -C ../o commit -qm 2 --allow-empty; git init -q; git pull -q --depth 1 "file://$PWD/../o"',
  ],
  ["outside git", "mkdir -p .ingrained/local; echo {} > .ingrained/local/installed.json"],
])("deleted files come back %s", async (_where, setUp) => {
  const app = engineIn(freshSandbox({ git: false }));
  app.write({ a: "a\n", "deep/b": "b\n" });
  app.sh(setUp);
  const before = app.tree();
  expect((await app.take("prompt")).partial).toBe(false);
  app.agent("rm -r a deep");
  expect((await app.undo()).failed).toEqual([]);
  expect(app.tree()).toEqual(before);
});

test("a half-resolved merge comes back, with its conflicts in the index", async () => {
  const app = engineIn(freshSandbox());
  app.commit({ a: "base\n" });
  app.sh(
    "git checkout -qb side; echo side > a; git commit -qam s; git checkout -q main; echo main > a; git commit -qam m; ! git merge side",
  );
  app.write({ a: "half resolved\n" });
  const index = app.git("ls-files", "--stage");
  await app.take("command", ["a"]);
  app.git("merge", "--abort");
  await app.undo();
  expect([app.read("a"), app.git("ls-files", "--stage")]).toEqual(["half resolved\n", index]);
});

test("a folder that was never initialised has only the paths at stake copied", async () => {
  const app = engineIn(freshSandbox({ git: false }));
  app.write({ "notes/a": "a", "taxes.pdf": "private" });
  expect((await app.take("command", ["notes"])).counts.files).toBe(1);
  app.sh("rm -r notes");
  await app.undo();
  expect(app.read("notes/a")).toBe("a");
  expect(app.list().map(({ counts }) => counts.files)).toEqual([1, 0, 1]);
});

test("checkpoints still work after the clone is moved, or its scan data is damaged", async () => {
  const app = busyProject();
  const before = app.tree();
  await app.take("prompt");
  app.agent("rm -r src");
  await app.take("noticed");
  app.sh('for file in .git/ingrained/checkpoints/scans/main/*; do echo junk > "$file"; done; mv "$PWD" ../moved');
  const moved = engineIn(app, {}, "../moved");
  expect((await moved.take("stop")).partial).toBe(false);
  await moved.undo();
  expect(moved.tree()).toEqual(before);
});

test("old checkpoints expire with their content, unless the worktree is still in that state", async () => {
  const app = busyProject();
  const start = Date.now();
  app.write({ "old.bin": randomBytes(100_000) });
  await app.take("prompt");
  app.sh("rm old.bin");
  const { id } = await app.take("stop");
  await app.take("prompt", [], { now: start + 6 * DAY });
  await app.prune(start + 8 * DAY);
  expect(app.list().map((checkpoint) => checkpoint.id)).toEqual([id]);
  expect(storedBytes(app)).toBeLessThan(50_000);
  app.sh("rm .env");
  await app.undo(undefined, ".env");
  expect(app.read(".env")).toBe("MODE=local-only\n");
});

test("the drafts of a dead process are cleared away", async () => {
  const app = busyProject();
  await app.take("prompt");
  const dead = app.sh("echo $$").trim();
  const drafts = [`lock.${dead}-abc.tmp/owner`, `lines/main/1-a.json.${dead}.tmp`, `scans/main/${dead}.tmp.lock`];
  app.write(Object.fromEntries(drafts.map((draft) => [`.git/ingrained/checkpoints/${draft}`, ""])));
  await app.prune();
  expect(storedFiles(app).filter((file) => file.includes(".tmp"))).toEqual([]);
});

test("past the size limit the oldest checkpoints go first", async () => {
  const app = busyProject({ max_total_mb: 1 });
  const taken = [];
  for (let round = 0; round < 5; round++) {
    const bytes = randomBytes(300_000);
    app.write({ "dev.sqlite": bytes });
    taken.push({ bytes, id: (await app.take("stop")).id });
    await app.prune();
  }
  expect(
    app
      .list()
      .map(({ id }) => id)
      .reverse(),
  ).toEqual(taken.slice(2).map(({ id }) => id));
  expect(storedBytes(app)).toBeLessThan(1024 ** 2);
  await app.undo(taken[2].id, "dev.sqlite");
  expect(readFileSync(app.path("dev.sqlite")).equals(taken[2].bytes)).toBe(true);
});

test("a database or a key in an ignored scratch folder comes back, and the output beside it is not kept", async () => {
  const app = busyProject();
  app.write({ ".git/info/exclude": "tmp\n", "tmp/dev.sqlite3": "rows", "tmp/.env": "A=1", "tmp/bundle.js": "x" });
  await app.take("prompt");
  app.agent("rm -r tmp");
  await app.undo();
  expect(app.sh("LC_ALL=C ls -A tmp")).toBe(".env\ndev.sqlite3\n");
});
