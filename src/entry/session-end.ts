import { onSessionEnd } from "../app/hooks/session-end.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("session-end", onSessionEnd);
