import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../src/model/time.ts";
import { withLock } from "../../src/store/lock.ts";
import { runningUnder, shiftedBy } from "../support/altered.ts";
import { playSession } from "../support/session.ts";
import {
  behaviors,
  expectCountedOnce,
  expectNothingLost,
  livedInProject,
  quietProject,
  workThrough,
} from "./support.ts";

test("without the git program, rules are learned and work that cannot be weighed is asked about", () => {
  const app = runningUnder(quietProject({ checkpoints: true }), { env: { PATH: "/nowhere" } });
  app.write({ "src/app.ts": "changed\n" });
  const { session, notices } = workThrough(app);
  expect(notices).toContain("learned");
  expect(session.attempt("git reset --hard").verdict).toBe("ask");
  expect(app.cli("init", "--host", "claude")).toMatchObject({ status: 0 });
});

test("outside a repository rules are learned, and they move along with `git init`", () => {
  const app = quietProject({ git: false });
  workThrough(app, { host: "codex" });
  app.git("init", "-q");
  expect(playSession(app).attempt("make deploy").verdict).toBe("deny");
  expect(app.git("status", "--porcelain")).not.toContain(".ingrained");
});

/** Each program starts in a folder that is then removed. */
function inDeletedFolder(app, folder: string) {
  const doomed = runningUnder(app, { wrapper: (cwd) => ["sh", "-c", 'rmdir "$0" && exec "$@"', cwd] });
  const run = (program, args, options = {}) => {
    mkdirSync(app.path(folder));
    return doomed.run(program, args, { ...options, cwd: folder });
  };
  return { ...app, run };
}

test("a session whose folder was deleted goes on in the project around it", () => {
  const app = quietProject();
  const doomed = inDeletedFolder(app, "gone");
  expect(workThrough(doomed, { cwd: "gone" }).notices).toContain("learned");
  expect(doomed.run("cli.cjs", ["instincts", "list"])).toMatchObject({
    status: 1,
    stderr: expect.not.stringMatching(/\n\s+at /),
  });
});

test("a deleted project is guarded still, and its folder is not made again", () => {
  const app = quietProject();
  workThrough(inDeletedFolder(app, "~/code/gone"), { cwd: "~/code/gone" });
  expect(app.exists("~/code/gone")).toBe(false);
});

test("a clock that jumps years ahead and back loses no rule, fact or count", () => {
  const app = livedInProject();
  workThrough(shiftedBy(app, 3000 * DAY));
  workThrough(shiftedBy(app, -3000 * DAY), { host: "codex" });
  expectNothingLost(app);
  expect(playSession(app).attempt("npm install").verdict).toBe("deny");
  expectCountedOnce(app);
  expect(app.lines("errors.jsonl")).toEqual([]);
});

test("a clock that jumps ahead does not take the lock from a save that is running", async () => {
  const app = livedInProject();
  await withLock(join(app.personal, "save.lock"), 0, () => {
    playSession(shiftedBy(app, DAY)).end();
    expect(app.exists(".git/ingrained/save.lock")).toBe(true);
  });
});

test("a rule that was stated while another save held the lock is in force after the next", async () => {
  const app = livedInProject();
  await withLock(join(app.personal, "save.lock"), 0, () => playSession(app).prompt("Never run `make deploy`."));
  playSession(app).start();
  expect(behaviors(app)).toContain("Never run `make deploy`.");
  expect(app.lines("errors.jsonl")).toEqual([]);
});

test("after the clock has jumped back, undo still restores the latest loss", () => {
  const app = quietProject({ checkpoints: true });
  for (const [shift, text] of [
    [0, "first\n"],
    [-DAY, "second\n"],
  ] as const) {
    app.write({ "notes.md": text });
    const session = playSession(shiftedBy(app, shift));
    session.attempt("rm notes.md", { tool_use_id: "rm" });
    rmSync(app.path("notes.md"));
    session.ran("rm notes.md", { callId: "rm" });
  }
  shiftedBy(app, -DAY).cli("undo", "--yes");
  expect(app.read("notes.md")).toBe("second\n");
});
