import type { Environment } from "../store/project.ts";
import type { Fields } from "./adapter.ts";

/** Copilot CLI and VS Code load Claude Code's handlers, and run these fields in place of `command`. */
export const IDLE_IN_OTHER_HOSTS = { bash: "exit 0", powershell: "exit 0" };

/** Fields that Cursor, Copilot CLI, VS Code or Gemini CLI send, and Claude Code does not. */
const MARKS = ["cursor_version", "timestamp", "sessionId"];

/**
 * Whether another agent has run a handler of Claude Code's. Its variables cannot tell, because a Claude Code that is
 * started in its terminal inherits them. Claude Code's own signs win, in case it comes to send one of the marks.
 */
export function isFromOtherHost(payload: Fields, { CLAUDE_CODE_SESSION_ID: session }: Environment): boolean {
  if (!MARKS.some((mark) => mark in payload)) return false;
  return !("prompt_id" in payload) && !(session && session === payload.session_id);
}
