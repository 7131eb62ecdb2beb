import { onPreCompact } from "../app/hooks/handlers.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("pre-compact", onPreCompact);
