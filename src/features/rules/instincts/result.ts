import type { ResultEntry } from "../../../model/journal.ts";
import type { Moment } from "../../../session/context.ts";
import type { ErrorHint } from "./compile.ts";
import { openInstinctIndex } from "./compiled.ts";

const isLearnCall = ({ call }: Moment<"post-tool-use">["event"]) =>
  call.kind === "mcp" && call.tool === "learn" && call.server.endsWith("ingrained");

/** Gives the fix for an error that has come back, and shows the user what the agent has stored in their name. */
export async function instinctsAtResult(moment: Moment<"post-tool-use">, { error }: ResultEntry): Promise<void> {
  const { event } = moment;
  if (isLearnCall(event) && event.result.outcome === "success")
    moment.tell(`Ingrained: ${event.result.output.slice(0, 600)}`);
  const hints = error ? (await openInstinctIndex(moment))?.get<ErrorHint[]>("errorHints") : undefined;
  if (!error || !hints?.length) return;
  const { sameError } = await import("../observed/observation.ts");
  const { muted, turn } = moment.session();
  for (const { id, text } of hints.filter((hint) => !muted.includes(hint.id) && sameError(hint.error, error))) {
    moment.say({
      rank: "hint",
      key: `${id}#${turn.number}`,
      text: `Ingrained: this error has come up before, and this fixed it. ${text}`,
    });
  }
}
