import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { onTestFinished, vi } from "vitest";
import { toRaw } from "../../src/features/checkpoints/disk.ts";
import { listCheckpoints } from "../../src/features/checkpoints/lines.ts";
import { pruneCheckpoints } from "../../src/features/checkpoints/prune.ts";
import type { Cause, Limits } from "../../src/features/checkpoints/state.ts";
import { takeCheckpoint } from "../../src/features/checkpoints/take.ts";
import { prepareUndo, undo } from "../../src/features/checkpoints/undo.ts";
import { DEFAULT_CONFIG } from "../../src/model/config.ts";
import { appendJournal } from "../../src/store/journal.ts";
import { locateProject } from "../../src/store/project.ts";
import { freshSandbox } from "../support/fresh.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Every file and symlink below `root`, with its mode and bytes. */
export function treeOf(root: string, folder = "", tree: Record<string, string> = {}) {
  const at = (path: string) => Buffer.from(`${toRaw(root)}/${path}`, "latin1");
  for (const name of readdirSync(at(folder), "latin1")) {
    if (name === ".git" || name === ".ingrained") continue;
    const path = folder + name;
    const stats = lstatSync(at(path));
    if (stats.isDirectory()) treeOf(root, `${path}/`, tree);
    else if (stats.isSymbolicLink()) tree[`/${path}`] = `-> ${readlinkSync(at(path), "latin1")}`;
    else if (stats.isFile()) tree[`/${path}`] = `${stats.mode.toString(8)} ${readFileSync(at(path), "latin1")}`;
  }
  return tree;
}

const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);

/** The engine, in this process, on a sandbox's project. */
export function engineIn(sandbox: Sandbox, changes: Partial<Limits> = {}, folder = ".") {
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const limits = { ...DEFAULT_CONFIG.checkpoints, ...changes };
  const project = () => locateProject(sandbox.path(folder), sandbox.env);
  const take = (trigger: Cause["trigger"], paths: string[] = [], { withinMs = 30_000, now = Date.now() } = {}) =>
    takeCheckpoint(project(), limits, { trigger, session: "s1", subject: "", paths: paths.map(toRaw) }, withinMs, now);
  const plan = (id?: string, ...paths: string[]) => prepareUndo(project(), limits, id, paths.map(toRaw));
  /** Really runs it, in the sandbox's project, as the user would. */
  const sh = (script: string) =>
    execFileSync("sh", ["-ec", script], {
      cwd: sandbox.path(folder),
      env: sandbox.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  /** The same, as an agent's call that the guard cannot see into. The pauses stand for the start of its hooks. */
  function agent(script: string) {
    const id = randomUUID();
    pause();
    appendJournal(project(), "s1", [{ type: "call", id, runs: true, at: Date.now() }]);
    sh(script);
    pause();
    appendJournal(project(), "s1", [{ type: "result", id, tool: "shell", outcome: "success", at: Date.now() }]);
    pause();
  }
  return {
    ...sandbox,
    project,
    limits,
    take,
    plan,
    undo: (id?: string, ...paths: string[]) => undo(project(), limits, plan(id, ...paths)),
    list: () => listCheckpoints(project()),
    prune: (now?: number) => pruneCheckpoints(project(), limits, now),
    tree: () => treeOf(sandbox.path(folder)),
    sh,
    agent,
  };
}

/** A repository with one commit, and with each kind of work that git does not hold. */
export function busyProject(limits: Partial<Limits> = {}) {
  const app = engineIn(freshSandbox({ name: "my äpp: 1" }), limits);
  app.commit({
    ".gitignore": ".env\n*.sqlite\nnode_modules\ndist\ndata\n",
    "README.md": "# App\n\nIt does things.\n",
    "src/app.ts": "one\ntwo\nthree\n",
    "src/clean.ts": "clean\n",
  });
  app.write({ "src/staged.ts": "staged\n" });
  app.git("add", "src/staged.ts");
  app.write({
    "src/app.ts": "one\ntwo\nthree\nmine\n",
    "src/new.ts": "untracked\n",
    ".env": "MODE=local-only\n",
    "dev.sqlite": Buffer.from([0, 1, 2, 255]),
  });
  return app;
}

export const COLLECT_GARBAGE = "git reflog expire --expire=now --all; git gc -q --prune=now";
