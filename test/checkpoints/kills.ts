import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { DIST } from "../support/sandbox.ts";
import { busyProject } from "./support.ts";

const CAUSE = { INGRAINED_CAUSE: JSON.stringify({ trigger: "stop", subject: "", paths: [] }) };

/** Kills the program, with the git that it may be running, after `ms`. Resolves to how long it lived. */
async function run(app, [program, ...args]: string[], ms = 60_000) {
  const start = performance.now();
  const options = {
    cwd: app.root,
    env: { ...app.env, ...CAUSE },
    stdio: "ignore",
    detached: program !== "cli.cjs",
  } as const;
  const child = spawn(process.execPath, [join(DIST, program), ...args], options);
  // A killed undo's git is left to finish, as it would be: only git itself can release the user's index.lock.
  const timer = setTimeout(() => process.kill(options.detached ? -child.pid : child.pid, "SIGKILL"), ms);
  const [, signal] = await once(child, "exit");
  clearTimeout(timer);
  return { ms: performance.now() - start, killed: signal === "SIGKILL" };
}

/** Shares of a whole run's time, past Node's own start. There are some to spare, since a run may end before its kill. */
const moments = (seed: number, count: number) =>
  fc
    .sample(fc.noBias(fc.integer({ min: 25, max: 100 })), { seed, numRuns: count * 10 })
    .map((percent) => percent / 100);

function work(app, round: number) {
  app.write(
    Object.fromEntries(
      Array.from({ length: 40 }, (_, n) => [`src/f${n % 4}/${n}.txt`, `${round} ${n}\n`.repeat(2000)]),
    ),
  );
  app.sh(`git checkout -qb side${round}; git commit -q --allow-empty --only -m ${round}; git checkout -q main`);
}

/** A killed checkpoint spoils neither the one before it nor the next, and leaves nothing behind for good. */
export async function killCheckpoints(seed: number, count: number) {
  const app = busyProject();
  // Small enough for the killed runs to be pruning too.
  app.write({ ".git/ingrained/config.yaml": "checkpoints:\n  max_total_mb: 2\n" });
  work(app, -1);
  const whole = await run(app, ["background.cjs"]);
  let kills = 0;
  for (const [round, share] of moments(seed, count).entries()) {
    if (kills === count) break;
    const acknowledged = { tree: app.tree(), id: (await app.take("prompt")).id };
    work(app, round);
    const changed = app.tree();
    if ((await run(app, ["background.cjs"], share * whole.ms)).killed) kills++;
    const { id, partial } = await app.take("prompt");
    expect(partial).toBe(false);
    await app.undo(acknowledged.id, "");
    expect(app.tree()).toEqual(acknowledged.tree);
    await app.undo(id, "");
    expect(app.tree()).toEqual(changed);
  }
  expect(kills).toBe(count);
  expect(app.sh("find .git/ingrained/checkpoints -name '*tmp*'")).toBe("");
  expect(app.lines("errors.jsonl")).toEqual([]);
}

/** After a killed undo each file is whole, and running it again finishes the job. */
export async function killUndos(seed: number, count: number) {
  const app = busyProject();
  let wholeMs: number | undefined;
  let kills = 0;
  for (const [round, share] of [1, ...moments(seed, count)].entries()) {
    if (kills === count) break;
    work(app, round);
    const state = () => ({
      tree: app.tree(),
      status: app.git("status", "--porcelain"),
      branches: app.git("branch", "-v"),
    });
    const before = state();
    await app.take("command", ["src"]);
    app.sh(`git reset -q --hard; git clean -qfdx; git branch -qD side${round}`);
    const damaged = app.tree();
    const { ms, killed } = await run(app, ["cli.cjs", "undo", "--yes"], wholeMs && share * wholeMs);
    wholeMs ??= ms;
    if (killed) kills++;
    for (const [path, content] of Object.entries(app.tree())) {
      if (!path.endsWith("/.ingrained-restoring")) expect([before.tree[path], damaged[path]]).toContain(content);
    }
    expect(app.cli("undo", "--yes")).toMatchObject({ status: 0, stderr: "" });
    expect(state()).toEqual(before);
  }
  expect(kills).toBe(count);
}
