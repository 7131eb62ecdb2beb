import type { HookContext } from "../../../session/context.ts";
import { saveInHook } from "../../../session/save.ts";
import { sessionKey } from "../../../store/journal.ts";
import { listSome, oneLine } from "../../../text/plain.ts";
import type { Retraction } from "../wording/retraction.ts";
import type { InstinctChange } from "./files.ts";
import type { Instinct } from "./instinct.ts";
import { describedBy, lastMentioned, shortId } from "./lookup.ts";
import { readInstincts } from "./store.ts";

type Prompting = HookContext<"user-prompt-submit">;

/** The instincts that the user may mean. Several mean that it is not clear. */
function meantBy({ about, narrow, lifts }: Retraction, context: Prompting): Instinct[] {
  const session = sessionKey(context.event.session);
  const all = readInstincts(context.project).filter(
    ({ status, only_session }) => status !== "deprecated" && (only_session ?? session) === session,
  );
  const eligible = narrow ? all.filter(({ source_sessions }) => source_sessions[0] === session) : all;
  if (lifts) return eligible.filter(({ check }) => !check?.when.args && [check?.when.program].flat().includes(about));
  if (about) return describedBy(eligible, about);
  // Later in a session, "that rule" is more likely one of the project's than an instinct that has not come up.
  const newest = context.session().turn.number === 1 ? eligible.slice(-1) : [];
  return [...lastMentioned(eligible, session), ...newest].slice(0, 1);
}

function takeBack(instinct: Instinct, { sessionOnly, narrow }: Retraction, context: Prompting): void {
  const rule = `"${oneLine(instinct.behavior, 160).replace(/\.$/, "")}"`;
  const recordChange = (change: InstinctChange, detail: string) =>
    context.record({ type: "instinct-change", instinct: instinct.id, change, detail });
  if (narrow) {
    recordChange({ only_session: sessionKey(context.event.session) }, "the user limited it to one session");
    context.tell(`Ingrained: ${rule} now holds for this session only.`);
    return;
  }
  if (sessionOnly) {
    context.record({ type: "instinct-mute", instinct: instinct.id });
    context.tell(`Ingrained: ${rule} is set aside for this session.`);
  } else {
    recordChange({ status: "deprecated" }, "the user said to forget it");
    context.tell(`Ingrained forgot ${rule}. \`ingrained instincts restore ${shortId(instinct)}\` brings it back.`);
  }
  context.say({
    rank: "rule",
    text: `Ingrained: the rule ${rule} no longer applies${sessionOnly ? " in this session" : ""}.`,
  });
}

/** "Forget that rule", "ignore it for this session" and "that was only for this session". */
export async function retract(context: Prompting, retraction: Retraction): Promise<void> {
  await saveInHook(context);
  const meant = meantBy(retraction, context);
  const [instinct, another] = meant;
  if (!instinct) return;
  if (another) {
    const choices = listSome(meant.map((each) => `${shortId(each)} "${oneLine(each.behavior, 60)}"`));
    context.tell(`Ingrained: that could be ${choices}. Choose with \`ingrained instincts deprecate ID\`.`);
    return;
  }
  takeBack(instinct, retraction, context);
  await saveInHook(context);
}
