import type { HookContext } from "../../session/context.ts";
import { listSome, oneLine } from "../../text/plain.ts";

/** A session pays for that only once. */
const TOO_SLOW = "wiki:too slow";

/** Sends the agent back, once in a turn, when it has changed a source and left the wiki behind. */
export async function remindOfWiki(context: HookContext<"stop">): Promise<void> {
  const { config, event, project, reply, session, record, notices } = context;
  if (event.continued) return;
  const { turn, everSaid } = session();
  const key = `wiki:${turn.number}`;
  if (!turn.edited.length || everSaid.includes(key) || everSaid.includes(TOO_SLOW)) return;
  const { unsyncedSources } = await import("./unsynced.ts");
  const sources = await unsyncedSources(project, config.wiki, turn.edited);
  if (!sources) {
    record({ type: "said", keys: [TOO_SLOW] });
    const text =
      "the wiki takes too long to check, so the agent is not reminded of it. Simplify the globs under `wiki` in config.yaml.";
    notices.push({ key: text + JSON.stringify(config.wiki), text });
  }
  if (!sources?.length) return;
  record({ type: "said", keys: [key] });
  const changed = listSome(sources.map((path) => oneLine(path, 120)));
  const reminder = `Ingrained: you changed ${changed}, and the wiki is out of date. Run \`ingrained wiki sync\` before you finish.`;
  reply.unfinished = reply.unfinished ? `${reply.unfinished}\n\n${reminder}` : reminder;
}
