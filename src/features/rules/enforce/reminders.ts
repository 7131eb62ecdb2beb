import { type HookContext, turnKey } from "../../../session/context.ts";
import { clip, oneLine } from "../../../text/plain.ts";
import { redact } from "../../../text/redact.ts";
import type { Evidence } from "../instincts/instinct.ts";
import { adviceOf, type Match, subjectOf } from "./matches.ts";

export function reminderText({ rule }: Match): string {
  const advice = adviceOf(rule);
  return `Ingrained: ${clip(rule.reason, 440)}${advice ? ` ${advice}.` : ""}`;
}

function evidenceIn({ rule, followed }: Match, stopping: readonly string[]): Evidence["kind"] | undefined {
  if (followed) return "followed";
  if (stopping.includes(rule.id)) return "enforced";
  return rule.action === "remind" ? "broken" : undefined;
}

/** Gives the reminders among the matches, and records what each shows about its instinct. `stopping` has the ids of the rules that stopped the call. */
export function settleMatches(context: HookContext, matches: readonly Match[], stopping: readonly string[]): void {
  for (const match of matches) {
    const { rule, act, followed } = match;
    // A call that is refused shows nothing about the rules that did not refuse it.
    if (context.reply.refusal?.verdict === "deny" && !stopping.includes(rule.id)) continue;
    if (!followed && rule.action === "remind")
      context.say({
        rank: "rule",
        fromTeam: rule.source === "team",
        key: rule.partial ? rule.id : `${rule.id}#${context.session().turn.number}`,
        text: reminderText(match),
      });
    const kind = evidenceIn(match, stopping);
    if (rule.source !== "instinct" || !kind || (rule.partial && !followed)) continue;
    const detail = oneLine(redact(subjectOf(act).slice(0, 1000)), 120);
    context.record({ type: "evidence", instinct: rule.id, kind, occasion: turnKey(context), detail });
  }
}
