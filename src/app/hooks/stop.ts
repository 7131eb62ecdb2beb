import { checkpointInBackground } from "../../features/checkpoints/hooks/turn.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { checkTurnEnd } from "../../features/rules/enforce/turn-end.ts";
import { instinctsAtStop } from "../../features/rules/instincts/stop.ts";
import { remindOfWiki } from "../../features/wiki/hooks.ts";
import type { HookContext } from "../../session/context.ts";
import { saveInHook } from "../../session/save.ts";
import { attempt } from "../../store/logs.ts";
import { excerpt } from "../../text/redact.ts";

export async function onStop(context: HookContext<"stop">): Promise<void> {
  const { project, event } = context;
  context.record({ type: "stop", message: excerpt(event.message, 4000) });
  const hasEdited = context.session().turn.edited.length > 0;
  if (hasEdited) await attempt(project, "rules", () => checkTurnEnd(context));
  await attempt(project, "wiki", () => remindOfWiki(context));
  await attempt(project, "consult", () => suggestConsult(context));
  await saveInHook(context);
  await attempt(project, "instincts", () => instinctsAtStop(context));
  await attempt(project, "checkpoints", () => checkpointInBackground(context));
}
