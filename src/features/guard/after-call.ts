import type { ResultEntry } from "../../model/journal.ts";
import { isWatched, watch } from "../../session/approvals/watch.ts";
import { type HookContext, turnKey } from "../../session/context.ts";
import { isPolling, WARN_AFTER_FAILURES } from "./breakers.ts";

/** A result for a call that the user was asked about means that they said yes. Repeated failures get a warning. */
export async function guardAfterCall(
  context: HookContext<"post-tool-use">,
  { id, digest, outcome }: ResultEntry,
): Promise<void> {
  const { call, cwd, session } = context.event;
  if (outcome !== "failure" && !isWatched(context.project, session)) return;
  const { asked, failures } = context.session();
  const question = id && outcome !== "cancelled" ? asked.find((each) => each.id === id) : undefined;
  if (question)
    context.record(
      ...(await import("../../session/approvals/allow.ts")).overrideEntries(
        question.rules,
        question.subject,
        turnKey(context),
      ),
    );

  const count = (outcome === "failure" && digest && failures[digest]) || 0;
  const { enabled, disabled_rules } = context.config.guard;
  if (count < WARN_AFTER_FAILURES || !enabled || disabled_rules.includes("repeated-failure")) return;
  const { analyse } = await import("../../shell/analyse.ts");
  if (call.kind === "shell" && isPolling(analyse(call.command, { cwd }).commands)) return;
  const text = `Ingrained: this same call has now failed ${count} times with no edit in between. Change course: read the error, change something, or ask the user.`;
  context.say({ rank: "guard", text });
  watch(context.project, session);
}
