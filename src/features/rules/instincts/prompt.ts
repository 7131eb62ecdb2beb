import type { Mode } from "../../../model/config.ts";
import type { HookContext } from "../../../session/context.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { redact } from "../../../text/redact.ts";
import { readPrompt, type Statement } from "../wording/read-prompt.ts";
import type { Retraction } from "../wording/retraction.ts";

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

type Reading = ReturnType<typeof statementsIn> & { retraction?: Retraction };

const MAY_RETRACT = /rule|instinct|preference|forget|session| now| again/i;

/** The rules that a prompt states or takes back. */
export async function readForRules(context: HookContext<"user-prompt-submit">): Promise<Reading> {
  const { typed } = context.event;
  const mayRetract = context.config.instincts.enabled && MAY_RETRACT.test(typed);
  const retraction = mayRetract ? (await import("../wording/retraction.ts")).readRetraction(typed) : undefined;
  return { ...statementsIn(context, typed, context.mode), retraction };
}

export async function actOnRules(
  context: HookContext<"user-prompt-submit">,
  { statements, retraction }: Reading,
): Promise<void> {
  if (retraction) await (await import("./retract.ts")).retract(context, retraction);
  // "Forget the npm rule. From now on use pnpm." does both.
  const fresh = statements.filter(
    ({ certainty, sentence }) => !retraction || (certainty === "plain" && !/\b(?:rule|instinct)\b/i.test(sentence)),
  );
  if (fresh.length) await (await import("./capture.ts")).captureStatements(context, fresh);
}
