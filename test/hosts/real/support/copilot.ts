import type { Driver } from "./driver.ts";

/** Copilot CLI is no host of ours, but it loads Claude Code's hooks. Shell steps are all that its tests need. */
export const copilot: Driver = {
  env: (url) => ({
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "claude-sonnet-4.5",
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    // It also trusts the folder, without which no project hook is loaded.
    COPILOT_ALLOW_ALL: "true",
  }),

  commands: ({ prompt, args }) => [["-p", prompt, ...args]],

  read: ({ messages = [], tools = [] }) => ({
    turn: tools.length > 0,
    told: messages.filter(({ role }) => role !== "assistant"),
    results: messages.flatMap(({ tool_call_id: id, content }) => (id ? [[id, content] as [string, unknown]] : [])),
  }),

  events(answer, id) {
    const input = answer.kind === "shell" && JSON.stringify({ command: answer.command, description: "A command" });
    const delta = input
      ? { tool_calls: [{ index: 0, id, type: "function", function: { name: "bash", arguments: input } }] }
      : { content: answer.kind === "say" ? answer.text : "" };
    const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason: input ? "tool_calls" : "stop" };
    const chunk = { type: "message", id, object: "chat.completion.chunk", created: 1, choices: [choice] };
    return [chunk];
  },

  lastLine: "data: [DONE]\n\n",
  afterSpawn: [],
};
