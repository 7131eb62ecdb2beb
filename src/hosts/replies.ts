import type { Hook, Host, Reply } from "../model/event.ts";
import { type Fields, fieldsOf, textOf } from "./adapter.ts";
import { ADAPTERS, HOST_EVENTS } from "./events.ts";

/** At Stop, context would make Claude Code go on working, and Codex rejects it. */
const TAKES_CONTEXT: Hook[] = [
  "session-start",
  "user-prompt-submit",
  "pre-tool-use",
  "post-tool-use",
  "subagent-start",
];

function decision(host: Host, { refusal, addedInput, taskHint }: Reply, input: Fields): Fields {
  const { asks, taskField } = ADAPTERS[host];
  // Codex runs the tool when it is given `ask`, or a denial without a reason.
  if (refusal) return { permissionDecision: asks ? refusal.verdict : "deny", permissionDecisionReason: refusal.reason };
  if (addedInput) return { permissionDecision: "allow", updatedInput: { ...input, ...addedInput } };
  if (taskHint && taskField) return { updatedInput: { ...input, [taskField]: `${input[taskField]}\n\n${taskHint}` } };
  return {};
}

/** The exact text for stdout. It holds only fields that both hosts know, because one unknown field makes Codex ignore all of it. */
export function renderReply(host: Host, hook: Hook, reply: Reply, payload: Fields): string {
  const specific = hook === "pre-tool-use" ? decision(host, reply, fieldsOf(payload.tool_input)) : {};
  if (reply.context && TAKES_CONTEXT.includes(hook)) specific.additionalContext = reply.context;
  const output: Fields = {};
  if (Object.keys(specific).length) {
    output.hookSpecificOutput = {
      hookEventName: textOf(payload.hook_event_name) ?? HOST_EVENTS[hook].names[0],
      ...specific,
    };
  }
  if (reply.unfinished && hook === "stop") Object.assign(output, { decision: "block", reason: reply.unfinished });
  if (reply.notice && hook !== "session-end") output.systemMessage = reply.notice;
  return Object.keys(output).length ? `${JSON.stringify(output)}\n` : "";
}
