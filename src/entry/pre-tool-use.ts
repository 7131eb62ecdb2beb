import { onPreToolUse } from "../app/hooks/pre-tool-use.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("pre-tool-use", onPreToolUse);
