import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { transcripts as claudeTranscripts } from "../../src/hosts/claude-code/transcripts.ts";
import { transcripts as codexTranscripts } from "../../src/hosts/codex/transcripts.ts";
import { recordsOf } from "../../src/hosts/transcript-file.ts";
import { freshSandbox } from "../support/fresh.ts";
import { REPO } from "../support/sandbox.ts";

const pastEvents = ({ events, skips }, folder) => events(recordsOf(recorded(folder), { skips }), "transcript");
const recorded = (folder: string) => join(REPO, "test/fixtures/payloads", folder, "transcript.jsonl");

function told(events) {
  return [...events].map(({ event: { hook, typed, message, call, result } }) =>
    hook === "post-tool-use"
      ? `${call.command ?? call.path ?? call.changes?.[0].path}: ${result.outcome}`
      : (typed ?? message),
  );
}

describe("Claude Code", () => {
  const read = (...records) => told(claudeTranscripts.events(records, "s"));
  const user = (content, fields = {}) => ({ type: "user", message: { content }, ...fields });
  const bash = (content: string, fields = {}) => [
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "make" } }] },
    },
    user([{ type: "tool_result", tool_use_id: "1", content, is_error: true }], fields),
  ];

  test("a recorded session is read with its times", () => {
    const events = [...pastEvents(claudeTranscripts, "claude-code")];
    expect(told(events)).toEqual([
      "Make the test pass",
      "node check.mjs: failure",
      "/home/dev/project/a.txt: success",
      "/home/dev/project/a.txt: success",
      "node check.mjs: success",
      "The test passes now.",
    ]);
    expect(events[0]).toMatchObject({
      at: Date.parse("2027-01-02T06:44:14.447Z"),
      branch: "main",
      event: { session: "c8686335-75ae-4f3e-9100-25af150fca37" },
    });
  });

  test("only what a person typed is a prompt", () => {
    const rule = "Always use yarn.";
    const queued = (prompt, commandMode) => ({
      type: "attachment",
      attachment: { type: "queued_command", prompt, commandMode },
    });
    expect(
      read(
        user(rule, { isMeta: true }),
        user(rule, { isCompactSummary: true }),
        user(rule, { isSidechain: true }),
        user(rule, { origin: { kind: "task-notification" } }),
        user(`<bash-stdout>${rule}</bash-stdout>`),
        user(`Operation stopped by hook: ${rule}`),
        user([
          { type: "tool_result", content: rule },
          { type: "text", text: rule },
        ]),
        queued(rule, "task-notification"),
        queued("Typed meanwhile", "prompt"),
        user([{ type: "image" }, { type: "text", text: "Typed" }]),
      ),
    ).toEqual(["Typed meanwhile", "Typed"]);
  });

  test("the words of an approved plan are the agent's", () => {
    const plan =
      "Implement the following plan:\n\nAlways pass --trust.\n\nIf you need specific details from before exiting plan mode, read on.";
    expect(read(user(plan))).toEqual(["Implement the plan."]);
  });

  test("a refused command has not failed", () => {
    expect(read(...bash("Use just instead."), ...bash("No.", { permissionDecision: { decision: "reject" } }))).toEqual([
      "make: unknown",
      "make: cancelled",
    ]);
  });
});

describe("Codex", () => {
  const read = (...payloads) =>
    told(
      codexTranscripts.events(
        payloads.map((payload) => ({ type: payload.id ? "session_meta" : "event_msg", payload })),
        "s",
      ),
    );
  const call = (id, name, input) => ({ type: "function_call", call_id: id, name, arguments: JSON.stringify(input) });
  const output = (id, text) => ({ type: "function_call_output", call_id: id, output: text });
  const ended = (id, code) => ({
    type: "exec_command_end",
    call_id: id,
    command: ["zsh", "-lc", "make"],
    exit_code: code,
  });

  test("a recorded session is read", () => {
    expect(told(pastEvents(codexTranscripts, "codex"))).toEqual([
      "Make the test pass",
      "node check.mjs: failure",
      "/home/dev/project/a.txt: success",
      "node check.mjs: success",
      "The test passes now.",
    ]);
  });

  test("a command is read once, however its end was recorded", () => {
    const [start, exited] = [call("1", "exec_command", { cmd: "make" }), "Process exited with code 2\nOutput:\nno"];
    const outlived = [
      start,
      output("1", "Process running with session ID 7\nOutput:\n"),
      call("2", "write_stdin", { session_id: 7 }),
    ];
    for (const records of [
      [start, ended("1", 2), output("1", exited)],
      [start, output("1", exited), ended("1", 2)],
      [...outlived, output("2", exited)],
      [...outlived, ended("1", 2), output("2", exited)],
      [
        call("1", "shell", { command: ["bash", "-lc", "make"] }),
        output("1", '{"output":"no","metadata":{"exit_code":2}}'),
      ],
    ]) {
      expect(read(...records)).toEqual(["make: failure"]);
    }
  });

  test("attached files are no part of the prompt", () => {
    const message = "\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\nAdd it\n";
    expect(read({ type: "user_message", message })).toEqual(["Add it"]);
  });

  test("a fork's copy of its parent's turns is left to the parent", () => {
    const turn = (id, message) => [
      { type: "task_started", turn_id: id },
      { type: "user_message", message },
    ];
    expect(
      read({ id: "019b", forked_from_id: "0190" }, { id: "0190" }, ...turn("019a", "old"), ...turn("019c", "new")),
    ).toEqual(["new"]);
  });
});

test("lines of any length are streamed, and only those past the limit or damaged are left out", () => {
  const sandbox = freshSandbox({ git: false });
  const line = (size: number) => JSON.stringify({ text: "é".repeat(size) });
  sandbox.write({ a: [line(1), line(400_000), "{torn", line(9_000_000), line(2)].join("\n") });
  let unreadable = 0;
  const sizes = [...recordsOf(sandbox.path("a"), { onUnreadable: () => unreadable++ })].map(({ text }) => text.length);
  expect([sizes, unreadable]).toEqual([[1, 400_000, 2], 2]);
});

test.each([
  ["claude-code", claudeTranscripts],
  ["codex", codexTranscripts],
])("any field of a %s record may hold anything", (folder, format) => {
  const lines = readFileSync(recorded(folder), "utf8").trim().split("\n");
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom([{ toString: 1 }], [null], "file://%", "\0"));
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 40 }), fc.nat(40), junk, (every, offset, value) => {
      let count = offset;
      const records = lines.map((line) =>
        JSON.parse(line, (key, item) => (key && count++ % every === 0 ? value : item)),
      );
      for (const { at, event } of format.events(records, "s")) {
        expect([typeof at, typeof event.session, typeof event.cwd]).toEqual(["number", "string", "string"]);
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});
