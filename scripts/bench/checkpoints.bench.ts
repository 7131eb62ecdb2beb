import { setTimeout as pause } from "node:timers/promises";
import { CAUSE_VARIABLE } from "../../src/features/checkpoints/hooks/turn.ts";
import type { Cause } from "../../src/features/checkpoints/state.ts";
import { takeCheckpoint } from "../../src/features/checkpoints/take.ts";
import { DEFAULT_CONFIG } from "../../src/model/config.ts";
import { MINUTE, SECOND } from "../../src/model/time.ts";
import { locateProject } from "../../src/store/project.ts";
import { createSandbox } from "../../test/support/sandbox.ts";

const CHANGED = 20;
const ROUNDS = 15;
/** What the hook before a destructive command allows. */
const HOOK_MS = 1500;

const AT_STOP = JSON.stringify({ trigger: "stop", subject: "", paths: [] } satisfies Cause);

const pathOf = (n: number) => `packages/p${Math.floor(n / 1000)}/m${Math.floor(n / 25) % 40}/file${n}.ts`;
const textOf = (n: number, edit = "") => `export const value${n} = "${edit}";\n`.repeat(40);

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function report(name: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const cells = [sorted[sorted.length >> 1], sorted.at(-1)].map((ms) => ms?.toFixed(0).padStart(10));
  console.log(name.padEnd(56) + cells.join(""));
}

/** The repository has no remote, so its whole history counts as unpushed: the harder case. */
async function measure(size: number): Promise<void> {
  const sandbox = createSandbox();
  try {
    for (let n = 0; n < size; n++) sandbox.write({ [pathOf(n)]: textOf(n) });
    sandbox.git("-c", "core.bigFileThreshold=1", "add", "-A");
    sandbox.git("commit", "-qm", "all");
    await pause(2 * SECOND);
    const project = locateProject(sandbox.root, sandbox.env);
    const changed = Array.from({ length: CHANGED }, (_, n) => n * Math.floor(size / CHANGED));
    const edit = (text: string) => sandbox.write(Object.fromEntries(changed.map((n) => [pathOf(n), textOf(n, text)])));
    async function take(trigger: Cause["trigger"], withinMs: number): Promise<void> {
      const cause = { trigger, subject: "", paths: trigger === "command" ? changed.map(pathOf) : [] };
      const { partial, counts } = await takeCheckpoint(project, DEFAULT_CONFIG.checkpoints, cause, withinMs);
      if (partial || counts.files !== CHANGED)
        throw new Error(`The checkpoint holds ${counts.files} files; partial: ${partial}.`);
    }

    console.log(`\n${`${size} files, ${CHANGED} changed`.padEnd(56)} median ms    max ms`);
    edit("first");
    report("first checkpoint ever (in the background)", [await timed(() => take("prompt", MINUTE))]);
    const times = {
      changed: [] as number[],
      same: [] as number[],
      process: [] as number[],
      status: [] as number[],
      committed: [] as number[],
    };
    for (let round = 0; round < ROUNDS; round++) {
      edit(`round ${round}`);
      times.changed.push(await timed(() => take("command", HOOK_MS)));
      times.same.push(await timed(() => take("command", HOOK_MS)));
      edit(`round ${round}, again`);
      times.process.push(await timed(() => sandbox.run("background.cjs", [], { env: { [CAUSE_VARIABLE]: AT_STOP } })));
      times.status.push(await timed(() => sandbox.git("status", "--porcelain")));
    }
    for (let round = 0; round < 5; round++) {
      sandbox.git("commit", "-qam", "more");
      edit(`after commit ${round}`);
      times.committed.push(await timed(() => take("stop", MINUTE)));
    }
    report("checkpoint of the whole worktree", times.changed);
    report("the same, with nothing changed", times.same);
    report("as a process of its own, with Node's start and pruning", times.process);
    report("the first after a commit", times.committed);
    report("for comparison: git status", times.status);
  } finally {
    sandbox.remove();
  }
}

for (const size of [3000, 100_000]) await measure(size);
