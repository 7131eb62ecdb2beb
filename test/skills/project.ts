import { onTestFinished } from "vitest";
import { openWorkspace } from "../../src/app/features.ts";
import { closeWorkspace } from "../../src/session/workspace.ts";
import { locateProject } from "../../src/store/project.ts";
import { freshSandbox } from "../support/fresh.ts";
import type { Sandbox } from "../support/sandbox.ts";

export function projectWith(...files: Record<string, string>[]) {
  const sandbox = freshSandbox({ name: "my äpp" });
  // A checkpoint would run in the background after each prompt, and these tests have no use for one.
  sandbox.write(Object.assign({ "~/.ingrained/config.yaml": "checkpoints: { enabled: false }" }, ...files));
  return sandbox;
}

export async function workspaceOf(sandbox: Sandbox, options?: { dryRun: boolean }) {
  const workspace = await openWorkspace(locateProject(sandbox.root, sandbox.env), sandbox.env, options);
  onTestFinished(() => closeWorkspace(workspace));
  return workspace;
}
