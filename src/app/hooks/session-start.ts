import { memoryAtStart } from "../../features/memory/hooks.ts";
import { briefOnRules } from "../../features/rules/briefing.ts";
import { skillsAtStart } from "../../features/skills/hooks.ts";
import type { Moment } from "../../session/context.ts";
import { saveMoment } from "../../session/save.ts";
import { tidyState } from "../../session/tidy.ts";
import { attempt } from "../../store/logs.ts";
import { recordPlace } from "./place.ts";

export async function onSessionStart(moment: Moment<"session-start">): Promise<void> {
  const { project, event } = moment;
  // Sessions that died have left unsaved lines, which this one's handoff needs.
  await saveMoment(moment);
  moment.record({ type: "start", source: event.source });
  recordPlace(moment);
  await briefOnRules(moment);
  await attempt(project, "memory", () => memoryAtStart(moment));
  await attempt(project, "skills", () => skillsAtStart(moment));
  await attempt(project, "tidy", () => tidyState(moment));
}
