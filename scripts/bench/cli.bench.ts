import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { clip } from "../../src/text/plain.ts";
import { fillWithPast } from "../../test/support/past.ts";
import { createSandbox, DIST, type Sandbox } from "../../test/support/sandbox.ts";
import { playStory } from "../demo/story.ts";
import { compareWithEmptyNode } from "./timing.ts";

const ROUNDS = 3;
const SIZES = { small: 10, large: 1000 };

/** Each can be run again and again. Those that would reach a model or undo the set-up are dry runs. */
const commands = (instinct: string, memory: string) => [
  ["--help"],
  ["init", "--host", "claude"],
  ["uninstall", "--dry-run"],
  ["doctor"],
  ["status"],
  ["review"],
  ["report"],
  ["explain", "command", "git reset --hard"],
  ["explain", "prompt", "Never push to main."],
  ["allow"],
  ["log"],
  ["checkpoints"],
  ["undo", "--dry-run"],
  ["learn", "Never run yarn"],
  ["instincts", "list"],
  ["instincts", "accept", instinct],
  ["why", instinct],
  ["evolve"],
  ["export"],
  ["import"],
  ["rules", "list"],
  ["rules", "suggest", "--json"],
  ["remember", "The staging database is reset on Mondays"],
  ["recall", "retrying the webhook uploads"],
  ["memory", "show"],
  ["memory", "confirm", memory],
  ["skills", "list"],
  ["skills", "load", "council"],
  ["wiki", "sync"],
  ["consult", "--dry-run", "Postgres or SQLite?"],
];

const TOOL_CALLS = {
  learn: { behavior: "Never run bower", quote: "Never run bower." },
  remember: { text: "The queue drops messages over 1 MB" },
  recall: { query: "retrying the webhook uploads" },
  skill: { name: "council" },
};

/** A server stays up for a whole session, so its first call of each tool is shown apart from the later ones. */
async function timeTools(sandbox: Sandbox): Promise<void> {
  const options = { cwd: sandbox.root, env: sandbox.env };
  const server = spawn(process.execPath, [join(DIST, "mcp.cjs")], options);
  const replies = createInterface(server.stdout);
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  async function time(method: string, params: object): Promise<number> {
    const start = performance.now();
    send({ id: ++id, method, params });
    const [line] = await once(replies, "line", { signal: AbortSignal.timeout(60_000) });
    const { error, result } = JSON.parse(line);
    if (error || result.isError) throw new Error(`${method} failed: ${line}`);
    return performance.now() - start;
  }
  const print = (name: string, ...times: number[]) =>
    console.log(name.padEnd(46) + times.map((ms) => ms.toFixed(1).padStart(9)).join(""));
  try {
    console.log(`\n${"MCP server".padEnd(46)} first ms later ms`);
    const clientInfo = { name: "bench", version: "1" };
    print("start", await time("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }));
    send({ method: "notifications/initialized" });
    for (const [name, input] of Object.entries(TOOL_CALLS)) {
      const call = () => time("tools/call", { name, arguments: { ...input, _session: "bench", _cwd: sandbox.root } });
      const first = await call();
      const later: number[] = [];
      while (later.length < ROUNDS) later.push(await call());
      print(name, first, later.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? Number.NaN);
    }
  } finally {
    server.kill();
  }
}

for (const [size, sessions] of Object.entries(SIZES)) {
  const sandbox = createSandbox();
  try {
    playStory(sandbox, () => {});
    await fillWithPast(sandbox, sessions);
    sandbox.cli("wiki", "init");
    sandbox.write({ "src/cart.js": "" });
    const [instinct] = sandbox.json("instincts", "list");
    const cli = (args: string[]) => ({ name: clip(args.join(" "), 44), args: [join(DIST, "cli.cjs"), ...args] });
    const title = `A ${size} state: ${sessions} sessions, ${sessions} instincts and ${5 * sessions} stops`;
    compareWithEmptyNode(title, sandbox, [cli(["status", "--line"])], 40);
    compareWithEmptyNode(title, sandbox, commands(instinct.id, "invoice invoice invoice 0").map(cli), ROUNDS);
    await timeTools(sandbox);
  } finally {
    sandbox.remove();
  }
}
