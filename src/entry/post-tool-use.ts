import { onPostToolUse } from "../app/hooks/post-tool-use.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("post-tool-use", onPostToolUse);
