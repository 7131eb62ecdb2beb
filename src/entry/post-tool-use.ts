import { onPostToolUse } from "../app/hooks/handlers.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("post-tool-use", onPostToolUse);
