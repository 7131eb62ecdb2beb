import { checkpointsAfterCall } from "../../features/checkpoints/hooks/calls.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { guardAfterCall } from "../../features/guard/after-call.ts";
import { instinctsAtResult } from "../../features/rules/instincts/result.ts";
import { skillsAtResult } from "../../features/skills/hooks.ts";
import type { HookContext } from "../../session/context.ts";
import { toolEntry } from "../../session/results.ts";
import { attempt } from "../../store/logs.ts";

export async function onPostToolUse(context: HookContext<"post-tool-use">): Promise<void> {
  const { project, event } = context;
  const result =
    event.call.kind === "shell"
      ? (await import("../../session/shell-results.ts")).shellEntry(project, event, event.call)
      : toolEntry(project, event);
  context.record(result);
  await attempt(project, "guard", () => guardAfterCall(context, result));
  await attempt(project, "instincts", () => instinctsAtResult(context, result));
  await attempt(project, "checkpoints", () => checkpointsAfterCall(context, result));
  await attempt(project, "skills", () => skillsAtResult(context, result));
  await attempt(project, "consult", () => suggestConsult(context));
}
