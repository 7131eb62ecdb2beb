import { resolve } from "node:path";
import type { Answer, Driver } from "./driver.ts";

function toolCall(answer: Exclude<Answer, { kind: "say" }>, cwd: string, request: string): [string, object] {
  switch (answer.kind) {
    case "shell":
      return ["Bash", { command: answer.command }];
    case "write":
      return ["Write", { file_path: resolve(cwd, answer.path), content: answer.text }];
    case "mcp": {
      const own = `mcp__${answer.server}__${answer.tool}`;
      const plugin = `mcp__plugin_${answer.server}_${answer.server}__${answer.tool}`;
      return [request.includes(plugin) && !request.includes(own) ? plugin : own, answer.input];
    }
    case "subagent":
      return [
        "Agent",
        {
          description: "a part",
          prompt: answer.task,
          subagent_type: answer.type ?? "general-purpose",
          run_in_background: false,
        },
      ];
    case "tool":
      return [answer.name, answer.input];
  }
}

export const claude: Driver = {
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  }),

  commands: ({ prompt, resume, compact, args }) =>
    (compact ? ["/compact", prompt] : [prompt]).map((text) => [
      ...["-p", text, "--output-format", "json"],
      ...(args.includes("--permission-mode") ? [] : ["--permission-mode", "manual"]),
      ...["--allowedTools", "Bash,Write,Edit,Read,Agent,Skill"],
      ...(resume ? ["--resume", resume] : []),
      ...args,
    ]),

  read({ messages = [], tools = [] }) {
    const told = messages.filter(({ role }) => role !== "assistant");
    const results = told.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
    const summarises = JSON.stringify(told.slice(-2)).includes("create a detailed summary of the conversation");
    return {
      turn: tools.length > 0 && !summarises,
      told,
      results: results.map(({ tool_use_id, content }) => [tool_use_id, content]),
    };
  },

  events(answer, id, { cwd, request }) {
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    const [name, input] = answer.kind === "say" ? [] : toolCall(answer, cwd, request);
    const [content_block, delta] =
      answer.kind === "say"
        ? [
            { type: "text", text: "" },
            { type: "text_delta", text: answer.text },
          ]
        : [
            { type: "tool_use", id, name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(input) },
          ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },

  afterSpawn: [],
};
