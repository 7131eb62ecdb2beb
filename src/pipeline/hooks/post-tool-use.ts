import { attempt } from "../../store/logs.ts";
import { checkpointsAfterCall } from "../checkpoints/calls.ts";
import { suggestConsult } from "../consult-suggestion.ts";
import { guardAfterCall } from "../guard/after-call.ts";
import { instinctsAtResult } from "../instincts/result.ts";
import type { Moment } from "../moment.ts";
import { toolEntry } from "../results/tool-entry.ts";
import { skillsAtResult } from "../skills/result.ts";

export async function onPostToolUse(moment: Moment<"post-tool-use">): Promise<void> {
  const { project, event } = moment;
  const result =
    event.call.kind === "shell"
      ? (await import("../results/shell-entry.ts")).shellEntry(project, event, event.call)
      : toolEntry(project, event);
  moment.record(result);
  await attempt(project, "guard", () => guardAfterCall(moment, result));
  await attempt(project, "instincts", () => instinctsAtResult(moment, result));
  await attempt(project, "checkpoints", () => checkpointsAfterCall(moment, result));
  await attempt(project, "skills", () => skillsAtResult(moment, result));
  await attempt(project, "consult", () => suggestConsult(moment));
}
