import { DAY } from "../../../model/time.ts";
import type { Saving } from "../../../session/save.ts";
import { readJson, statOf } from "../../../store/files.ts";
import { attempt } from "../../../store/logs.ts";
import { mayTeach } from "../observed/observation.ts";
import { instinctFiles } from "./files.ts";
import type { InstinctSummary } from "./summary.ts";

const OWN_ENTRIES = new Set(["capture", "evidence", "instinct-change", "instinct-adopt"]);

/** Instincts age by the day, and people edit the store by hand. */
function needsUpkeep({ project, now }: Saving): boolean {
  const { store, summary } = instinctFiles(project);
  const [stored, summarised = 0] = [store, summary].map((file) => statOf(file)?.mtimeMs);
  return stored !== undefined && (stored > summarised || Math.abs(now - summarised) > DAY / 2);
}

/** Most saves hold nothing for the instincts, and must not pay for reading them. */
export async function foldInstincts(saving: Saving): Promise<void> {
  const { project, batches, config } = saving;
  const events = batches.flatMap(({ entries, session }) =>
    entries.filter(({ type }) => OWN_ENTRIES.has(type)).map((entry) => ({ entry, session })),
  );
  for (const batch of batches) {
    if (!config.instincts.enabled || !(mayTeach(batch.entries) || batch.isImported())) continue;
    const summary = await attempt(project, "instincts", () =>
      readJson<InstinctSummary>(instinctFiles(project).summary),
    );
    const lessons = await (await import("../observed/lessons.ts")).lessonsIn(batch, summary?.hints ?? [], saving);
    events.push(...lessons.map((entry) => ({ entry, session: batch.session })));
  }
  if (events.length || needsUpkeep(saving)) await (await import("./update.ts")).updateInstincts(saving, events);
}
