import { onPreToolUse } from "../app/hooks/handlers.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("pre-tool-use", onPreToolUse);
