import { onPreCompact } from "../app/hooks/pre-compact.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("pre-compact", onPreCompact);
