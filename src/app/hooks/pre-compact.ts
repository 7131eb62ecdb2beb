import type { Moment } from "../../session/context.ts";
import { saveMoment } from "../../session/save.ts";

export async function onPreCompact(moment: Moment<"pre-compact">): Promise<void> {
  moment.record({ type: "compact" });
  await saveMoment(moment);
}
