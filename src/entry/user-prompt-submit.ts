import { onUserPromptSubmit } from "../app/hooks/handlers.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("user-prompt-submit", onUserPromptSubmit);
