import { memoryAtStart } from "../../features/memory/hooks.ts";
import { briefOnRules } from "../../features/rules/briefing.ts";
import { skillsAtStart } from "../../features/skills/hooks.ts";
import type { HookContext } from "../../session/context.ts";
import { saveInHook } from "../../session/save.ts";
import { tidyState } from "../../session/tidy.ts";
import { attempt } from "../../store/logs.ts";
import { recordPlace } from "./place.ts";

export async function onSessionStart(context: HookContext<"session-start">): Promise<void> {
  const { project, event } = context;
  // Sessions that died have left unsaved lines, which this one's handoff needs.
  await saveInHook(context);
  context.record({ type: "start", source: event.source });
  recordPlace(context);
  await briefOnRules(context);
  await attempt(project, "memory", () => memoryAtStart(context));
  await attempt(project, "skills", () => skillsAtStart(context));
  await attempt(project, "tidy", () => tidyState(context));
}
