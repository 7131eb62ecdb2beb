import { onTestFinished } from "vitest";
import { openWorkspace } from "../../src/app/features.ts";
import { DAY, dayOf } from "../../src/model/time.ts";
import { applyChange } from "../../src/session/save.ts";
import { closeWorkspace } from "../../src/session/workspace.ts";
import { locateProject } from "../../src/store/project.ts";
import { freshSandbox } from "../support/fresh.ts";
import { playSession } from "../support/session.ts";

export const LOCAL = ".git/ingrained/MEMORY.md";
export const TEAM = ".ingrained/MEMORY.md";

export const daysAgo = (days: number) => dayOf(Date.now() - days * DAY);
export const tag = (level: string, days: number) => `[confidence: ${level}, verified: ${daysAgo(days)}]`;

/** A committed project, opened in this process too. */
export async function memoryProject(files: Record<string, string> = {}) {
  const sandbox = freshSandbox({ name: "my app é" });
  sandbox.write({ "~/.ingrained/config.yaml": "checkpoints:\n  enabled: false\n" });
  sandbox.commit({ "README.md": "app\n", ...files });
  const workspace = await openWorkspace(locateProject(sandbox.root, sandbox.env), sandbox.env);
  onTestFinished(() => closeWorkspace(workspace));
  return {
    sandbox,
    workspace,
    start: (host: "claude" | "codex" = "claude") => playSession(sandbox, { host }).start(),
    /** Journals the entries in a session, `days` ago, and saves. */
    happen: (session: string, entries, days = 0) =>
      applyChange({ ...workspace, now: Date.now() - days * DAY }, "memory", entries, session),
  };
}

export const ran = (command: string, run: string, outcome = "success") => ({
  type: "result",
  id: "call",
  tool: "shell",
  command,
  run,
  outcome,
});
