import type { Act } from "../../../checks/rule.ts";
import type { HookContext } from "../../../session/context.ts";
import { situationOf } from "../../guard/context.ts";
import { matchUserRules, openUserRules } from "./matches.ts";

/** Sends the agent back, once, when a rule wants something to pass before a turn with edits ends. */
export async function checkTurnEnd(context: HookContext<"stop">): Promise<void> {
  const { event, reply, session: state } = context;
  const act: Act = { kind: "milestone", name: "stop" };
  const occasion = { situation: situationOf(context, event.agent), session: event.session, state };
  const matches = await matchUserRules(context, await openUserRules(context), [act], occasion);
  if (!matches.length) return;
  const { reminderText, settleMatches } = await import("./reminders.ts");
  const unmet = event.continued ? [] : matches.filter(({ followed, rule }) => !followed && !rule.partial);
  if (unmet.length) reply.unfinished = [reply.unfinished, ...unmet.map(reminderText)].filter(Boolean).join("\n");
  settleMatches(
    context,
    [...matches.filter(({ followed }) => followed), ...unmet],
    unmet.map(({ rule }) => rule.id),
  );
}
