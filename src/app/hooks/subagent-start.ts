import { memoryAtStart } from "../../features/memory/hooks.ts";
import { briefOnRules } from "../../features/rules/briefing.ts";
import { routeSkills } from "../../features/skills/route.ts";
import type { Moment } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";

export async function onSubagentStart(moment: Moment<"subagent-start">): Promise<void> {
  const { project, event } = moment;
  moment.record({ type: "subagent-start", agent: event.agent.type, id: event.agent.id, model: event.model });
  await briefOnRules(moment);
  await attempt(project, "memory", () => memoryAtStart(moment));
  await attempt(project, "skills", () => routeSkills(moment));
}
