import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import type { Sandbox } from "../../../support/sandbox.ts";
import { ISOLATED } from "./loopback.ts";
import { hostProgram } from "./programs.ts";

/** Does what "Trust all and continue" does, with the keys and hashes that Codex itself reports. `which` picks keys. */
export async function trustHooks(sandbox: Sandbox, which = /./) {
  const args = ["app-server", "-c", "analytics.enabled=false"];
  const [file, ...rest] = [...ISOLATED, hostProgram("codex"), ...args];
  const server = spawn(file, rest, { cwd: sandbox.root, env: sandbox.env });
  for (const message of [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [sandbox.root] } },
  ])
    server.stdin.write(`${JSON.stringify(message)}\n`);
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.kill();
    const state = Object.fromEntries(
      result.data[0].hooks
        .filter(({ key }) => which.test(key))
        .map(({ key, currentHash }) => {
          const [trusted_hash, trusted_content_hash] = currentHash.split("/");
          return [key, { trusted_hash, trusted_content_hash }];
        }),
    );
    sandbox.write({
      "~/.codex/config.toml": `${sandbox.read("~/.codex/config.toml")}\n${stringify({ hooks: { state } })}`,
    });
  }
}
