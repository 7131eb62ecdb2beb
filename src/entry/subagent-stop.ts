import { onSubagentStop } from "../app/hooks/subagent-stop.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("subagent-stop", onSubagentStop);
