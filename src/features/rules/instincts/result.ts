import type { ResultEntry } from "../../../model/journal.ts";
import type { HookContext } from "../../../session/context.ts";
import type { ErrorHint } from "./compile.ts";
import { openInstinctIndex } from "./compiled.ts";

const isLearnCall = ({ call }: HookContext<"post-tool-use">["event"]) =>
  call.kind === "mcp" && call.tool === "learn" && call.server.endsWith("ingrained");

/** Gives the fix for an error that has come back, and shows the user what the agent has stored in their name. */
export async function instinctsAtResult(context: HookContext<"post-tool-use">, { error }: ResultEntry): Promise<void> {
  const { event } = context;
  if (isLearnCall(event) && event.result.outcome === "success")
    context.tell(`Ingrained: ${event.result.output.slice(0, 600)}`);
  const hints = error ? (await openInstinctIndex(context))?.get<ErrorHint[]>("errorHints") : undefined;
  if (!error || !hints?.length) return;
  const { sameError } = await import("../observed/observation.ts");
  const { muted, turn } = context.session();
  for (const { id, text } of hints.filter((hint) => !muted.includes(hint.id) && sameError(hint.error, error))) {
    context.say({
      rank: "hint",
      key: `${id}#${turn.number}`,
      text: `Ingrained: this error has come up before, and this fixed it. ${text}`,
    });
  }
}
