import type { HookContext } from "../../../session/context.ts";
import { readJson } from "../../../store/files.ts";
import { sessionKey } from "../../../store/journal.ts";
import { listSome } from "../../../text/plain.ts";
import type { Briefing } from "./compile.ts";
import { openInstinctIndex } from "./compiled.ts";
import { instinctFiles } from "./files.ts";
import type { InstinctSummary } from "./summary.ts";

function tellNews(context: HookContext<"stop">): void {
  const { project, event, config } = context;
  const summary = readJson<InstinctSummary>(instinctFiles(project).summary);
  const { turn, everSaid } = context.session();
  const fresh = summary?.news.filter(
    ({ at, session }) =>
      session === sessionKey(event.session) && Date.parse(at) >= turn.startedAt && !everSaid.includes(`news ${at}`),
  );
  if (!summary || !fresh?.length) return;
  const part = (label: string, isNew: boolean) => {
    const rules = fresh.filter((item) => item.isNew === isNew).map(({ behavior }) => `"${behavior}"`);
    return rules.length ? [`${label}: ${listSome(rules)}`] : [];
  };
  const counts = `${summary.active}/${config.instincts.max_active} active, ${summary.readyToPromote} ready to promote`;
  context.tell(`Ingrained: ${[...part("new", true), ...part("reinforced", false), counts].join("; ")}.`);
  context.record({ type: "said", keys: fresh.map(({ at }) => `news ${at}`) });
}

/** After the save: what this turn learned, and the links to any instruction file that it edited. */
export async function instinctsAtStop(context: HookContext<"stop">): Promise<void> {
  if (!context.config.instincts.enabled) return;
  tellNews(context);
  if (!context.session().turn.edited.some((path) => /(?:CLAUDE|AGENTS)[\w.]*\.md$/.test(path))) return;
  const linked = (await openInstinctIndex(context))
    ?.get<Briefing[]>("briefings")
    ?.filter(({ wants_file }) => wants_file);
  if (linked?.length) await (await import("./links.ts")).syncLinks(context, linked);
}
