import { onUserPromptSubmit } from "../app/hooks/user-prompt-submit.ts";
import { runHook } from "./run-hook.ts";

export const main = () => runHook("user-prompt-submit", onUserPromptSubmit);
