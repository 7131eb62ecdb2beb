import { resolve } from "node:path";
import { shardRules } from "../../../checks/rule.ts";
import type { TeamRule } from "../../../checks/team-file.ts";
import type { ToolCall } from "../../../model/event.ts";
import type { Problem } from "../../../model/problem.ts";
import { judge } from "../../../session/judge.ts";
import { startSession } from "../../../session/state.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { shardsOf } from "../../../store/shards.ts";
import { compileTeamRule } from "./compile.ts";

/** An example is a shell command, or `read PATH`, `delete PATH` or `edit PATH` with the text after a colon. */
function callOf(example: string, root: string): ToolCall {
  const [, op, path = "", text = ""] = example.match(/^(read|edit|create|delete) ([^:\n]+)(?::\s?([\s\S]*))?$/) ?? [];
  if (!op) return { kind: "shell", command: example, dialect: "posix" };
  if (op === "read") return { kind: "read", path: resolve(root, path) };
  return { kind: "edit", changes: [{ op: op === "delete" ? op : "write", path: resolve(root, path), text }] };
}

/** Runs a rule's examples through the hook's own judgement. Who acts, and in which worktree, is no part of an example. */
export async function failingExamples(workspace: Workspace, rule: TeamRule): Promise<Problem[]> {
  const { root } = workspace.project;
  const compiled = compileTeamRule({ ...rule, priority: "MUST" }, "");
  if (!compiled) return [];
  const anywhere = { ...compiled, when: { ...compiled.when, actor: undefined, worktree: undefined } };
  // CI checks out no branch, so examples run on the first one that the rule names.
  const branch = compiled.when.branch?.[0] ?? "main";
  const state = () => startSession(workspace);
  const rules = async () => [shardsOf(shardRules([anywhere]))];
  const problems: Problem[] = [];
  for (const expected of ["stop", "pass"] as const) {
    for (const example of rule.check?.examples?.[expected] ?? []) {
      const { matches = [] } = await judge(workspace, { call: callOf(example, root), cwd: root, branch, state, rules });
      if (matches.some(({ followed }) => !followed) !== (expected === "stop")) {
        problems.push({ file: rule.file, message: `${rule.id} should ${expected} \`${example}\`, and does not` });
      }
    }
  }
  return problems;
}
