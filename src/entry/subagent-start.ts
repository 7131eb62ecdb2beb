import { onSubagentStart } from "../app/hooks/subagent-start.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("subagent-start", onSubagentStart);
