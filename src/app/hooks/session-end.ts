import type { HookContext } from "../../session/context.ts";
import { saveInHook } from "../../session/save.ts";

const LOCK_WAIT_MS = 60;

export async function onSessionEnd(context: HookContext<"session-end">): Promise<void> {
  context.record({ type: "end" });
  await saveInHook(context, LOCK_WAIT_MS);
}
