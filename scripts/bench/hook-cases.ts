import { randomUUID } from "node:crypto";
import { EVENTS } from "../../src/hosts/hook-json.ts";
import type { Hook } from "../../src/model/event.ts";
import { isAlive } from "../../src/store/owner.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { SESSION } from "./busy-project.ts";
import type { Case } from "./timing.ts";

const COMMANDS = [
  "git status --short",
  "npm test 2>&1 | tail -20",
  'grep -rn "createUser" src --include="*.ts" | head',
  "cd src && ls -la && cat part2/file2.ts",
  "git add -A && git commit -m \"$(cat <<'E'\nFix the login page\nE\n)\"",
  "sed -n 1,80p src/part3/file3.ts",
  "go build ./... > /tmp/build.log 2>&1; echo $?",
];

const PROMPTS = [
  "Why does the upload fail on large files?",
  "Add a test for the empty cart, then commit.",
  "ok, go on",
];

type Fields = (round: number) => object;
const pick = (texts: readonly string[], round: number) => texts[round % texts.length];
export const everydayCall: Fields = (round) => ({ tool_name: "Bash", tool_input: { command: pick(COMMANDS, round) } });

function payload(sandbox: Sandbox, hook: Hook, fields: object): string {
  return JSON.stringify({
    session_id: SESSION,
    cwd: sandbox.root,
    hook_event_name: EVENTS[hook][0],
    tool_use_id: randomUUID(),
    ...fields,
  });
}

/** A checkpoint runs on after its hook has returned, and must not take a core from the next measurement. */
function waitForCheckpoint(sandbox: Sandbox): void {
  const pending = `${sandbox.personal}/checkpoints/pending/main`;
  for (let waited = 0; waited < 3000 && sandbox.exists(pending); waited += 5) {
    try {
      if (!isAlive(Number(sandbox.read(pending)))) return;
    } catch {
      return;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
}

/** Runs the hook by the command line that `init` installed. */
export function hookCase(sandbox: Sandbox, name: string, hook: Hook, fields: Fields): Case {
  const settings = JSON.parse(sandbox.read(".claude/settings.local.json"));
  const { command } = settings.hooks[String(EVENTS[hook][0])][0].hooks[0];
  return {
    name,
    args: [command],
    shell: true,
    input: (round) => payload(sandbox, hook, fields(round)),
    settle: () => waitForCheckpoint(sandbox),
  };
}

/** In the order of a turn, so that each Stop has something to save. */
export function turnCases(sandbox: Sandbox): Case[] {
  const file_path = sandbox.path("src/part1/file1.ts");
  const edit = { tool_name: "Edit", tool_input: { file_path, old_string: "a", new_string: "b" }, tool_response: {} };
  const tool_response = { stdout: `${"src/a.ts: a line of output\n".repeat(40)} Tests  12 passed (12)\n`, stderr: "" };
  const agent = { agent_id: "a1", agent_type: "general-purpose" };
  const cases: [string, Hook, Fields][] = [
    ["SessionStart", "session-start", () => ({ source: "startup" })],
    ["UserPromptSubmit", "user-prompt-submit", (round) => ({ prompt: pick(PROMPTS, round) })],
    ["PreToolUse, everyday commands", "pre-tool-use", everydayCall],
    ["PostToolUse, everyday commands", "post-tool-use", (round) => ({ ...everydayCall(round), tool_response })],
    ["PreToolUse, Edit", "pre-tool-use", () => edit],
    ["PostToolUse, Edit", "post-tool-use", () => edit],
    ["SubagentStart", "subagent-start", () => agent],
    ["SubagentStop", "subagent-stop", () => agent],
    ["Stop", "stop", () => ({ last_assistant_message: "The page is fixed and the tests pass." })],
    ["PreCompact", "pre-compact", () => ({ trigger: "auto" })],
    ["SessionEnd", "session-end", () => ({ reason: "other" })],
  ];
  return cases.map(([name, hook, fields]) => hookCase(sandbox, name, hook, fields));
}
