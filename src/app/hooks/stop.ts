import { checkpointInBackground } from "../../features/checkpoints/hooks/turn.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { checkTurnEnd } from "../../features/rules/enforce/turn-end.ts";
import { instinctsAtStop } from "../../features/rules/instincts/stop.ts";
import { remindOfWiki } from "../../features/wiki/hooks.ts";
import type { Moment } from "../../session/context.ts";
import { saveMoment } from "../../session/save.ts";
import { attempt } from "../../store/logs.ts";
import { excerpt } from "../../text/redact.ts";

export async function onStop(moment: Moment<"stop">): Promise<void> {
  const { project, event } = moment;
  moment.record({ type: "stop", message: excerpt(event.message, 4000) });
  const hasEdited = moment.session().turn.edited.length > 0;
  if (hasEdited) await attempt(project, "rules", () => checkTurnEnd(moment));
  await attempt(project, "wiki", () => remindOfWiki(moment));
  await attempt(project, "consult", () => suggestConsult(moment));
  await saveMoment(moment);
  await attempt(project, "instincts", () => instinctsAtStop(moment));
  await attempt(project, "checkpoints", () => checkpointInBackground(moment));
}
