import { SECOND } from "../../../model/time.ts";
import type { HookContext } from "../../../session/context.ts";
import { save } from "../../../session/save.ts";
import { sessionKey } from "../../../store/journal.ts";
import { attempt } from "../../../store/logs.ts";
import { plural } from "../../../text/plain.ts";
import { openSummaries } from "./summary.ts";

const REQUEST =
  "If the user is ending the session: record each decision or open item that is not yet saved with Ingrained's " +
  "`remember` tool. If you have claude-mem's save tool, pass it a short summary of the session too (what was asked, " +
  "changed, decided and left open). Skip whatever is missing or fails, and close briefly.";

async function saveAndDescribe(context: HookContext): Promise<string | undefined> {
  context.flush();
  if ((await save(context, SECOND)).has("memory")) return undefined;
  const summary = openSummaries(context.project).get(sessionKey(context.event.session));
  if (!summary) return "this session has nothing to save yet.";
  const { files, commits, open, noted, branch } = summary;
  const counts = [
    `${plural(files.length, "file")} changed`,
    plural(commits.length, "commit"),
    plural(open.length + noted.length, "open item"),
  ];
  return `session saved (${counts.join(", ")}). The next one ${branch ? `on ${branch}` : "here"} starts with its handoff.`;
}

export async function wrapUp(context: HookContext): Promise<void> {
  context.say({ rank: "request", text: REQUEST });
  const saved = await attempt(context.project, "save", () => saveAndDescribe(context));
  context.tell(`Ingrained: ${saved ?? "the session could not be saved just now. The next save will try again."}`);
}
