import { join, resolve } from "node:path";
import type { EventBase, ToolCall, ToolResult } from "../../model/event.ts";
import { listFolder } from "../../store/files.ts";
import { contentText, type Fields, fieldsOf, textOf } from "../fields.ts";
import type { PastEvent, TranscriptFormat } from "../host.ts";
import { filesBelow, timeOf } from "../transcript-file.ts";
import { typedText } from "../typed-text.ts";
import { readCall, readResult } from "./hooks.ts";
import { claudeFolder, folderNameOf } from "./paths.ts";

/** A longer folder name is cut, and ends in a hash. */
const LONGEST_NAME = 200;
/** Only keys of the record itself: the scan stops at the first nested value. */
const OTHER_RECORD =
  /^\{(?:"\w+":(?:"[^"\\]*"|\w+),)*"(?:type":"(?!user"|assistant"|attachment")|attachment":\{"type":"(?!queued_command"))/;

function blocksOf({ message }: Fields): Fields[] {
  const { content } = fieldsOf(message);
  return Array.isArray(content) ? content.map(fieldsOf) : [{ type: "text", text: content }];
}

/** A fork repeats its parent's records, which stay the parent's. */
function baseOf(record: Fields, earlier: EventBase): EventBase {
  const isSubagent = record.isSidechain === true;
  return {
    host: "claude",
    session: textOf(fieldsOf(record.forkedFrom).sessionId) ?? textOf(record.sessionId) ?? earlier.session,
    cwd: resolve(earlier.cwd, textOf(record.cwd) ?? ""),
    agent: isSubagent ? { id: textOf(record.agentId) ?? "", type: "subagent" } : undefined,
  };
}

function promptIn(record: Fields): string {
  // What is typed while the agent works arrives as an attachment.
  const queued = fieldsOf(record.attachment);
  const source = queued.type === "queued_command" ? queued : record;
  const sender = fieldsOf(source.origin).kind ?? "human";
  const isOwn = !source.isMeta && !record.isCompactSummary && !record.isSidechain && sender === "human";
  if (!isOwn || (source.commandMode ?? "prompt") !== "prompt") return "";
  if (source === queued) return typedText(contentText(queued.prompt));
  const isMessage = record.type === "user" && !blocksOf(record).some(({ type }) => type === "tool_result");
  return isMessage ? typedText(contentText(record.message)) : "";
}

/** Rebuilds the payload that the hook would have been sent. */
function resultIn(block: Fields, record: Fields, call: ToolCall): ToolResult {
  if (!block.is_error) return readResult({ tool_response: record.toolUseResult ?? block.content }, call);
  const error = contentText(block.content);
  const result = readResult({ hook_event_name: "PostToolUseFailure", error }, call);
  if ((fieldsOf(record.permissionDecision).decision ?? "accept") !== "accept")
    return { ...result, outcome: "cancelled" };
  // Without an exit code, this may as well be a hook's own words for a refusal.
  const isInDoubt = call.kind === "shell" && result.outcome === "failure" && !error.startsWith("Exit code");
  return isInDoubt ? { ...result, outcome: "unknown" } : result;
}

function* events(records: Iterable<Fields>, name: string): Generator<PastEvent> {
  let calls: { id: string; call: ToolCall; cwd: string }[] = [];
  let base: EventBase = { host: "claude", session: name, cwd: resolve("/") };
  let at = 0;
  // A message is the turn's last only if no call follows it.
  let stop: PastEvent | undefined;
  for (const record of records) {
    base = baseOf(record, base);
    at = timeOf(record) ?? at;
    const branch = textOf(record.gitBranch);
    const typed = promptIn(record);
    if (typed) {
      if (stop) yield stop;
      stop = undefined;
      yield { at, branch, event: { hook: "user-prompt-submit", typed, ...base } };
    }
    for (const block of blocksOf(record)) {
      const message = record.type === "assistant" && !base.agent && !record.isApiErrorMessage && textOf(block.text);
      if (message) stop = { at, branch, event: { hook: "stop", message, continued: false, ...base } };
      if (block.type === "tool_use") {
        const call = readCall(textOf(block.name) ?? "", fieldsOf(block.input), base.cwd);
        calls = [...calls.slice(-100), { id: textOf(block.id) ?? "", call, cwd: base.cwd }];
        stop = undefined;
      }
      const started = block.type === "tool_result" && calls.find(({ id }) => id === block.tool_use_id);
      if (!started) continue;
      calls = calls.filter((other) => other !== started);
      const result = resultIn(block, record, started.call);
      yield { at, branch, event: { hook: "post-tool-use", result, ...base, ...started } };
    }
  }
  if (stop) yield stop;
}

export const transcripts: TranscriptFormat = {
  candidates(roots, home, env) {
    const projects = join(claudeFolder({ home }, env), "projects");
    const names = roots.map((root) => folderNameOf(root.normalize("NFC")).slice(0, LONGEST_NAME));
    return listFolder(projects)
      .filter((folder) => names.some((name) => folder.startsWith(name)))
      .flatMap((folder) => filesBelow(join(projects, folder), /^(?:[^/]+|.+\/subagents\/.+)\.jsonl$/));
  },
  recognises: ({ type, sessionId, message, leafUuid }) =>
    typeof type === "string" && Boolean(sessionId || leafUuid || fieldsOf(message).role),
  folderIn: ({ cwd }) => textOf(cwd),
  skips: (head) => OTHER_RECORD.test(head),
  events,
};
