import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { holderByLsof } from "../../src/features/checkpoints/databases.ts";
import { freshSandbox } from "../support/fresh.ts";
import { byHand, liveSession } from "./live.ts";

const has = (program: string) => !spawnSync(program, ["-version"], { stdio: "ignore" }).error;

function project(name = "dev.db") {
  const app = freshSandbox();
  app.commit({ ".gitignore": `${name}*\n` });
  app.write({ "notes.md": "notes\n" });
  /** A program that keeps the database open, with its newest rows only in the write-ahead log. */
  function serve() {
    const server = spawn("sqlite3", [name], { cwd: app.root, env: app.env });
    onTestFinished(() => void server.kill("SIGKILL"));
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    server.stdin.write(".output /dev/null\npragma journal_mode=wal;\n.output\ncreate table if not exists t(x);\n");
    return {
      pid: server.pid,
      async insert(rows: number) {
        server.stdin.write(`insert into t select randomblob(200) from generate_series(1, ${rows}); select 1;\n`);
        await lines.next();
      },
      async stop(signal?: NodeJS.Signals) {
        if (signal) server.kill(signal);
        else server.stdin.end();
        await once(server, "exit");
      },
    };
  }
  const rows = () => byHand(app, `sqlite3 ${name} 'pragma integrity_check; select count(*) from t'`).output;
  return { app, serve, rows, agent: liveSession(app), undo: (...args: string[]) => app.cli("undo", "--yes", ...args) };
}

describe.skipIf(!has("sqlite3"))("a SQLite database", () => {
  test.each(["dev.db", "store"])("that nothing harmed is left alone, open or closed (%s)", async (name) => {
    const { app, serve, rows, agent, undo } = project(name);
    const server = serve();
    await server.insert(300);
    agent.prompt();
    const [{ id }] = app.json("checkpoints");
    agent.attempt("./stop-server.sh", { tool_use_id: "stop" });
    await server.insert(2000);
    await server.stop();
    byHand(app, "rm notes.md");
    agent.ran("./stop-server.sh", { callId: "stop" });
    expect(undo().stdout).toContain(`Left as they are: ${name}.`);
    expect(undo().stdout).toMatch(/^Nothing/);
    expect(undo(id, "--", ".").stdout).toContain(`${name} is a database that is still there`);
    expect([rows(), app.exists("notes.md")]).toEqual(["ok\n2300\n", true]);
  });

  test.each(["rm dev.db*", "rm dev.db", ": > dev.db"])(
    "comes back with its log after `%s`, but not under its writer",
    async (text) => {
      const { app, serve, rows, agent, undo } = project();
      const server = serve();
      await server.insert(300);
      agent.prompt();
      await server.insert(50);
      agent.script(text);
      expect(undo()).toMatchObject({ status: 1, stdout: expect.stringContaining(`sqlite3 (process ${server.pid})`) });
      expect(app.exists("dev.db") && app.read("dev.db")).toBeFalsy();
      await server.stop("SIGKILL");
      expect(undo().status).toBe(0);
      expect(rows()).toBe("ok\n300\n");
    },
  );

  test("is rolled back when it is named, without the log of a later time, and forward again", async () => {
    const { app, serve, rows, agent, undo } = project();
    const first = serve();
    await first.insert(300);
    await first.stop();
    agent.prompt();
    const [{ id }] = app.json("checkpoints");
    const second = serve();
    await second.insert(2000);
    expect(undo(id, "--", "dev.db")).toMatchObject({ status: 1, stdout: expect.stringContaining("is open in") });
    await second.stop("SIGKILL");
    const { reverse } = JSON.parse(app.cli("undo", id, "--yes", "--json", "--", "dev.db").stdout);
    expect([app.exists("dev.db-wal"), rows()]).toEqual([false, "ok\n300\n"]);
    undo(reverse);
    expect(rows()).toBe("ok\n2300\n");
  });

  test("that was lost, made again and filled since is not replaced unasked", async () => {
    const { app, rows, agent, undo } = project();
    byHand(app, "sqlite3 dev.db 'create table t(x); insert into t values (1)'");
    agent.prompt();
    agent.run("rm dev.db");
    byHand(app, "sqlite3 dev.db 'create table t(x); insert into t values (1), (2)'");
    expect(undo().stdout).toContain("dev.db was lost, but has been written since");
    expect(rows()).toBe("ok\n2\n");
  });

  test("that a script deleted and made anew comes back", () => {
    const { app, rows, agent, undo } = project();
    byHand(app, "sqlite3 dev.db 'create table t(x); insert into t values (1)'");
    agent.prompt();
    agent.script("rm dev.db; sqlite3 dev.db 'create table t(x)'");
    undo();
    expect(rows()).toBe("ok\n1\n");
  });

  test("does not come back without a log that was too large to keep", async () => {
    const { app, serve, agent, undo } = project();
    app.write({ ".git/ingrained/config.yaml": "checkpoints: {max_file_mb: 0.1}" });
    const server = serve();
    await server.insert(1000);
    await server.stop("SIGKILL");
    agent.prompt();
    agent.script("rm dev.db*");
    expect(undo()).toMatchObject({ status: 1, stdout: expect.stringContaining("dev.db has no copy") });
    expect(app.exists("dev.db")).toBe(false);
  });

  test.skipIf(!has("lsof"))("is found open by lsof too, as on macOS", async () => {
    const { app, serve } = project();
    const server = serve();
    await server.insert(1);
    byHand(app, "rm dev.db");
    expect(holderByLsof([app.path("dev.db")])).toBe(`sqlite3 (process ${server.pid})`);
    expect(holderByLsof([app.path("other.db")])).toBeUndefined();
  });
});
