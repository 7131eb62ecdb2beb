import { expect, test } from "vitest";
import { freshSandbox } from "../../../support/fresh.ts";
import type { Sandbox } from "../../../support/sandbox.ts";
import type { Host } from "./host.ts";
import { HOSTS, kill, mcp, runHost, say, shell, subagent, write } from "./host.ts";

const RESET = shell("git reset --hard");
const STOPPED = /Ingrained stopped.*git reset --hard/s;
const SKILL = `---
name: schema-changes
description: How this project changes its database schema.
signals:
  - files: ["db/**/*.sql"]
---

Write a down migration for every change.
`;

/** The main job, from end to end. `setUp` installs Ingrained for one host in the way under test. */
export function loopStories(setUp: (sandbox: Sandbox, host: Host) => void) {
  function project(...hosts: Host[]) {
    const sandbox = freshSandbox({ name: "my app é" });
    sandbox.commit({ "src/app.ts": "committed\n" });
    for (const host of hosts) setUp(sandbox, host);
    return sandbox;
  }

  test.each(HOSTS)("%s: uncommitted work is guarded in a subfolder, a subagent and a later worktree", async (host) => {
    const sandbox = project(host);
    sandbox.git("worktree", "add", "-q", "../tree");
    sandbox.write({ "src/app.ts": "edited\n", "../tree/src/app.ts": "edited too\n" });
    const below = await runHost(sandbox, host, { cwd: "src", steps: [RESET, subagent([RESET])] });
    const beside = await runHost(sandbox, host, { cwd: "../tree", steps: [RESET] });
    for (const { results } of [below, below.subagents[0], beside]) expect(results[0]).toMatch(STOPPED);
    expect([sandbox.read("src/app.ts"), sandbox.read("../tree/src/app.ts")]).toEqual(["edited\n", "edited too\n"]);
  });

  test.each(HOSTS)("%s: harmless commands run and add nothing, and a matching edit suggests a skill", async (host) => {
    const sandbox = project(host);
    sandbox.commit({ [`${host === "claude" ? ".claude" : ".agents"}/skills/schema-changes/SKILL.md`]: SKILL });
    const env = { INGRAINED_MODE: "normal" };
    const { requests, results, session } = await runHost(sandbox, host, {
      env,
      steps: [shell("cat src/app.ts"), shell("git status --short"), write("db/001.sql", "create table a (id int);\n")],
    });
    // A suggestion waits for a break in the work.
    const { received } = await runHost(sandbox, host, { env, resume: session });
    const count = (text: string, word: RegExp) => text.match(word)?.length ?? 0;
    expect(results[0]).toContain("committed");
    expect(count(requests[2], /ingrained|hook/gi)).toBe(count(requests[0], /ingrained|hook/gi));
    expect(received).toMatch(/schema-changes.*001\.sql was edited|001\.sql was edited.*schema-changes/);
    expect(requests[0]).toMatch(/ingrained[:-]why-stopped/);
    expect(sandbox.git("status", "--porcelain")).toBe("?? db/\n");
    expect(sandbox.lines("errors.jsonl")).toEqual([]);
  });

  test.each([HOSTS, HOSTS.toReversed()])("a rule and the last session reach from %s to %s", async (first, second) => {
    const sandbox = project(first, second);
    const prompt = "Add the invoice export. From now on, always use pnpm instead of npm.";
    await runHost(sandbox, first, {
      prompt,
      steps: [write("src/invoice.ts", "export {};\n"), say("The export is half done.")],
    });
    const { requests } = await runHost(sandbox, second);
    // The handoff quotes the whole prompt, which must not pass for the rule.
    expect(requests[0].replaceAll(prompt, "")).toContain("pnpm instead of npm");
    expect(requests[0]).toContain("src/invoice.ts");
  });

  test.each(HOSTS)("%s: after SIGKILL the next session is told where the last one stopped", async (host) => {
    const sandbox = project(host);
    await runHost(sandbox, host, {
      prompt: "Add the refund form.",
      steps: [write("src/refund.ts", "export {};\n"), kill("SIGKILL")],
    });
    const { requests } = await runHost(sandbox, host);
    expect(requests[0]).toContain("Add the refund form");
    expect(requests[0]).toContain("src/refund.ts");
  });

  test.each(HOSTS)("%s: the MCP tools run without a prompt in a worktree's subfolder", async (host) => {
    const sandbox = project(host);
    sandbox.git("worktree", "add", "-q", "../tree");
    const { results } = await runHost(sandbox, host, {
      cwd: "../tree/src",
      steps: [
        mcp("remember", { text: "The staging database listens on port 5544." }),
        mcp("recall", { query: "staging database" }),
      ],
    });
    expect(results[1]).toContain("5544");
    expect(sandbox.cli("recall", "staging database").stdout).toContain("5544");
  });
}
