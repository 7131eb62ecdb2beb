import type { Moment } from "../../session/context.ts";
import { saveMoment } from "../../session/save.ts";

const LOCK_WAIT_MS = 60;

export async function onSessionEnd(moment: Moment<"session-end">): Promise<void> {
  moment.record({ type: "end" });
  await saveMoment(moment, LOCK_WAIT_MS);
}
