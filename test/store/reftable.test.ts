import { rmSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { isAfterMerge } from "../../src/features/skills/signals/detect.ts";
import { currentBranch, findRepository } from "../../src/store/project.ts";
import { runningUnder } from "../support/altered.ts";
import { knowsReftables, NO_NEW_GIT, reftableProject } from "../support/new-git.ts";
import { playSession } from "../support/session.ts";

beforeEach(({ skip }) => skip(!knowsReftables(), NO_NEW_GIT));

test.each(["sha1", "sha256"])("the branch reads as git says, through every kind of move, with %s", (format) => {
  const app = reftableProject(`--object-format=${format}`);
  const moves = [
    "switch -qc feature/é",
    `switch -qc ${"long/".repeat(40)}name`,
    ...["AUTO_MERGE", "CHERRY_PICK_HEAD"].map((name) => `update-ref ${name} HEAD`),
    "pack-refs --all",
    "update-ref -d CHERRY_PICK_HEAD",
    "commit -q --allow-empty -m more",
    "switch -q --detach",
    "pack-refs --all",
    "switch -q main",
    "branch -m trunk",
    "gc -q",
    "switch -q --orphan empty",
  ];
  for (const move of moves) {
    app.git(...move.split(" "));
    expect(currentBranch(findRepository(app.root)) ?? "", move).toBe(app.git("branch", "--show-current").trim());
  }
});

test("a rule about a branch holds on it, and not in a worktree on another", () => {
  const app = reftableProject();
  app.json("learn", "Never commit to main");
  app.git("worktree", "add", "-q", "../side");
  const verdictIn = (cwd: string) => playSession(app, { cwd }).attempt("git commit -am x").verdict;
  expect([".", "../side"].map(verdictIn)).toEqual(["deny", "pass"]);
});

test("the tables are guarded as refs are, and lost work comes back", () => {
  const app = reftableProject();
  const session = playSession(app);
  expect(session.attempt("rm -rf .git/reftable").verdict).toBe("ask");
  expect(session.before("Write", { file_path: app.path(".git/reftable/tables.list"), content: "" }).verdict).toBe(
    "ask",
  );
  app.write({ "notes.md": "Notes\n" });
  session.attempt("rm notes.md");
  rmSync(app.path("notes.md"));
  app.cli("undo", "--yes");
  expect(app.read("notes.md")).toBe("Notes\n");
});

test("a merge is seen in the packed log", ({ onTestFinished }) => {
  const app = reftableProject();
  vi.stubEnv("PATH", app.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const merged = () => isAfterMerge(findRepository(app.root), Date.now());
  app.git("switch", "-qc", "side");
  app.commit({ b: "b" });
  app.git("switch", "-q", "main");
  expect(merged()).toBe(false);
  app.git("merge", "-q", "side");
  expect(merged()).toBe(true);
});

test("with a git too old for it, branch rules hold and the user hears once that there are no checkpoints", ({
  skip,
}) => {
  skip(knowsReftables(process.env.PATH), "needs an old git on the PATH");
  const app = runningUnder(reftableProject(), { env: { PATH: process.env.PATH ?? "" } });
  app.json("learn", "Never commit to main");
  expect(playSession(app).start().notice).toMatch(/no checkpoint is taken.*git 2\.45/);
  expect(playSession(app).start().notice).toBe("");
  expect(playSession(app).attempt("git commit -am x").verdict).toBe("deny");
});
