import { memoryAtStart } from "../../features/memory/hooks.ts";
import { briefOnRules } from "../../features/rules/briefing.ts";
import { routeSkills } from "../../features/skills/route.ts";
import type { HookContext } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";

export async function onSubagentStart(context: HookContext<"subagent-start">): Promise<void> {
  const { project, event } = context;
  context.record({ type: "subagent-start", agent: event.agent.type, id: event.agent.id, model: event.model });
  await briefOnRules(context);
  await attempt(project, "memory", () => memoryAtStart(context));
  await attempt(project, "skills", () => routeSkills(context));
}
