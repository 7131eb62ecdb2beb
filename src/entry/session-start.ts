import { onSessionStart } from "../app/hooks/handlers.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("session-start", onSessionStart);
