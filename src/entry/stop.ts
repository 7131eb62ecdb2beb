import { onStop } from "../app/hooks/stop.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("stop", onStop);
