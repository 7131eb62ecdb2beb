import { readPrompt, type Statement } from "../../instincts/wording/read-prompt.ts";
import type { Mode } from "../../model/config.ts";
import { redact } from "../../store/redact.ts";
import type { Workspace } from "../workspace.ts";

const MOST_IN_A_PROMPT = 10;
/** "allow 7k2f always" answers the guard, and is no rule. */
const APPROVAL = /\ballow +\d[a-z]\d[a-z]\b/i;

/** The rules that a prompt would have captured under these settings. */
export function statementsIn(
  { config }: Workspace,
  prompt: string,
  mode: () => Mode,
): { statements: Statement[]; correction: boolean } {
  if (!config.instincts.enabled || config.learning.paused) return { statements: [], correction: false };
  const asTyped = readPrompt(prompt);
  // The whole prompt is redacted, since the end of a sentence can part a secret from its name. Few prompts need that.
  const clean = asTyped.statements.length ? redact(prompt) : prompt;
  const { statements, correction } = clean === prompt ? asTyped : readPrompt(clean);
  const kept = statements
    .filter(({ certainty }) => certainty === "plain" || mode() !== "autonomous")
    .filter(({ sentence }) => !APPROVAL.test(sentence))
    .slice(0, MOST_IN_A_PROMPT);
  return { statements: kept, correction };
}
