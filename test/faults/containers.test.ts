import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/model/time.ts";
import { newOwner } from "../../src/store/owner.ts";
import { preloading, runningUnder } from "../support/altered.ts";
import { DIST, type Sandbox } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";
import { behaviors, expectCountedOnce, livedInProject, namesIn, RULE } from "./support.ts";

const CONTAINER = ["--user", "--map-root-user", "--pid", "--fork"];
const inContainer = (app: Sandbox) => runningUnder(app, { wrapper: () => ["unshare", ...CONTAINER] });

beforeEach(({ skip }) => skip(spawnSync("unshare", [...CONTAINER, "true"]).status !== 0, "needs a pid namespace"));

/** Starts `learn` outside the container, and holds it still in the middle of its save. */
async function pausedSave(app: Sandbox, call: string, path: string) {
  const file = join(app.base, "paused");
  const env = { ...app.env, ...preloading("pause-at.cjs"), PAUSE_CALL: call, PAUSE_PATH: path, PAUSE_FILE: file };
  const child = spawn(process.execPath, [join(DIST, "cli.cjs"), "learn", "Never push to main"], { cwd: app.root, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exit = once(child, "exit");
  await expect.poll(() => app.exists(file), { timeout: 20_000 }).toBe(true);
  return {
    kill: () => child.kill("SIGKILL") && exit,
    async resume() {
      rmSync(file);
      return (await exit)[0];
    },
  };
}

test("a hook in a container leaves the lock with a holder that it cannot see", async () => {
  const app = livedInProject();
  const holder = await pausedSave(app, "writeFileSync", ".staged");
  const held = namesIn(join(app.personal, "save.lock"));
  playSession(inContainer(app)).end();
  expect(namesIn(join(app.personal, "save.lock"))).toEqual(held);
  expect(await holder.resume()).toBe(0);
});

test.each([
  ["writeFileSync", ".staged"],
  ["renameSync", ".staged"],
  ["renameSync", "commit.json"],
  ["renameSync", "/instinct-store.jsonl.staged"],
])("a holder that lost its lock before %s of %s commits nothing over the other's work", async (call, path) => {
  const app = livedInProject();
  const holder = await pausedSave(app, call, path);
  expect(inContainer(app).cli("learn", "Never run yarn").status).toBe(0);
  expect(await holder.resume()).toBe(0);
  expect(behaviors(app).sort()).toEqual(["Never push to main", "Never run yarn", RULE]);
  expectCountedOnce(app);
});

test("a killed holder in another namespace blocks for seconds only", async () => {
  const app = livedInProject();
  await (await pausedSave(app, "renameSync", ".staged")).kill();
  expect(inContainer(app).cli("learn", "Never run yarn").status).toBe(0);
  expect(behaviors(app)).toContain("Never push to main");
});

test.each([[[]], [["--mount-proc"]]])("so does one whose namespace and process id are given out again: %j", (flags) => {
  const app = livedInProject();
  const wrapper = () => ["unshare", ...CONTAINER, ...flags];
  // As a container's first process it cannot kill itself, so it leaves without a word.
  const dying = `const fs = require("fs"), real = fs.renameSync;
    fs.renameSync = (from, to) => (to.endsWith(".staged") ? process.reallyExit(9) : real(from, to));`;
  app.write({ "~/dying.cjs": dying });
  const env = { NODE_OPTIONS: `--require ${app.path("~/dying.cjs")}` };
  expect(runningUnder(app, { wrapper, env }).cli("learn", "Never push to main").status).toBe(9);
  expect(runningUnder(app, { wrapper }).cli("learn", "Never run yarn").status).toBe(0);
  expect(behaviors(app)).toHaveLength(3);
});

test("tidying in a container leaves the drafts and marks of work outside it, until they are old", () => {
  const app = livedInProject({ checkpoints: true });
  const [now, old] = [newOwner(), newOwner().replace(/\d+$/, String(Date.now() - DAY))];
  const filesOf = (owner: string) => [`usage.json.${owner}.tmp`, `checkpoints/writers/${owner}`];
  for (const file of [now, old].flatMap(filesOf)) app.write({ [join(app.personal, file)]: "" });
  inContainer(app).run("background.cjs", [], { env: { INGRAINED_CAUSE: "null" } });
  expect(namesIn(app.personal)).toEqual(expect.arrayContaining(filesOf(now)));
  expect(namesIn(app.personal)).not.toContain(filesOf(old)[0]);
});
