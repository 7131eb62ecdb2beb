import type { HookContext } from "../../session/context.ts";
import { excerpt } from "../../text/redact.ts";

export async function onSubagentStop({ event, record }: HookContext<"subagent-stop">): Promise<void> {
  const { agent, model, message } = event;
  record({ type: "subagent-stop", agent: agent.type, id: agent.id, model, message: excerpt(message, 500) });
}
