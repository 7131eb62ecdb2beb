import { onSessionStart } from "../app/hooks/session-start.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("session-start", onSessionStart);
