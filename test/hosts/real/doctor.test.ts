import { describe, expect, test } from "vitest";
import { freshSandbox } from "../../support/fresh.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { install, runHost } from "./support/host.ts";
import { trustHooks } from "./support/trust.ts";

const problems = (sandbox: Sandbox) =>
  sandbox
    .json("doctor")
    .checks.filter(({ status }) => status === "problem")
    .map(({ name }) => name);

describe.each(["init", "plugin"] as const)("Codex's trust in the hooks of %s", (way) => {
  test("without it Codex skips them, and doctor says so", async () => {
    const sandbox = freshSandbox();
    install(sandbox, "codex", way);
    await runHost(sandbox, "codex", { trustHooks: false });
    expect(sandbox.json("doctor").received).toEqual({});
    expect(problems(sandbox)).toEqual(["trust"]);
  });

  test("once given it lasts, whatever Ingrained writes as it runs", async () => {
    const sandbox = freshSandbox();
    install(sandbox, "codex", way);
    await trustHooks(sandbox);
    await runHost(sandbox, "codex", { trustHooks: false });
    expect(problems(sandbox)).toEqual([]);
    await runHost(sandbox, "codex", { trustHooks: false });
    const days = Object.values(JSON.parse(sandbox.read(".git/ingrained/usage.json")).days);
    expect(days.reduce((sum, day) => sum + day.prompts, 0)).toBe(2);
  });
});

test("doctor finds and tests Claude Code's plugin", () => {
  const sandbox = freshSandbox();
  install(sandbox, "claude", "plugin");
  expect(sandbox.cli("doctor").stdout).toMatch(/plugin ingrained@ingrained \d.*the guard held.*No problems/s);
});
