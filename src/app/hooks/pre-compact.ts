import type { HookContext } from "../../session/context.ts";
import { saveInHook } from "../../session/save.ts";

export async function onPreCompact(context: HookContext<"pre-compact">): Promise<void> {
  context.record({ type: "compact" });
  await saveInHook(context);
}
