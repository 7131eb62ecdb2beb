import { checkpointsAfterCall } from "../../features/checkpoints/hooks/calls.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { guardAfterCall } from "../../features/guard/after-call.ts";
import { instinctsAtResult } from "../../features/rules/instincts/result.ts";
import { skillsAtResult } from "../../features/skills/hooks.ts";
import type { Moment } from "../../session/context.ts";
import { toolEntry } from "../../session/results.ts";
import { attempt } from "../../store/logs.ts";

export async function onPostToolUse(moment: Moment<"post-tool-use">): Promise<void> {
  const { project, event } = moment;
  const result =
    event.call.kind === "shell"
      ? (await import("../../session/shell-results.ts")).shellEntry(project, event, event.call)
      : toolEntry(project, event);
  moment.record(result);
  await attempt(project, "guard", () => guardAfterCall(moment, result));
  await attempt(project, "instincts", () => instinctsAtResult(moment, result));
  await attempt(project, "checkpoints", () => checkpointsAfterCall(moment, result));
  await attempt(project, "skills", () => skillsAtResult(moment, result));
  await attempt(project, "consult", () => suggestConsult(moment));
}
