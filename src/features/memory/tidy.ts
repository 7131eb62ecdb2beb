import { dayOf } from "../../model/time.ts";
import { withSaveLock } from "../../session/save.ts";
import type { Workspace } from "../../session/workspace.ts";
import { fitBudget, overBudget, type Size, sizeOf } from "./file/budget.ts";
import { type Fact, parseMemory } from "./file/document.ts";
import { canBeTagged, retag } from "./file/edits.ts";
import { type MemoryFile, readMemory } from "./file/places.ts";
import type { Tags } from "./file/tags.ts";
import { updateWithinBudget } from "./file/update.ts";
import { entriesIn } from "./overview.ts";
import type { Standing } from "./survey.ts";

export interface Tidied extends Size {
  path: string;
  /** Entries whose [STALE] or [REVIEW NEEDED] marker was written or removed. */
  marked: number;
  archived: string[];
  overBudget: boolean;
}

function markerOf({ reviews, stale }: Standing): Tags["marker"] {
  if (reviews.some(({ reason }) => reason === "expired" || reason === "missing")) return "REVIEW NEEDED";
  return stale ? "STALE" : undefined;
}

/** Writes the markers that decay has earned, and archives what exceeds the budget. */
export async function tidyMemory(workspace: Workspace, file: MemoryFile): Promise<Tidied> {
  const { project, now, dryRun } = workspace;
  const keyOf = ({ id, tags }: Fact) => `${id} ${tags.verified} ${tags.permanent}`;
  const due = entriesIn(workspace, [file]).filter(
    (entry) => canBeTagged(entry) && !entry.own.contradictedBy && entry.own.marker !== markerOf(entry),
  );
  const markers = new Map(due.map((entry) => [keyOf(entry), markerOf(entry)]));
  function mark(source: string): string {
    const document = parseMemory(source);
    return retag(
      document,
      document.facts.filter((fact) => markers.has(keyOf(fact))),
      (fact) => ({ marker: markers.get(keyOf(fact)) }),
    );
  }
  const plan = fitBudget(mark(readMemory(project, file.path)), dayOf(now));
  const isDue = !dryRun && (due.length || plan.evicted.length);
  const archived = isDue ? await withSaveLock(project, () => updateWithinBudget(workspace, file, mark)) : plan.evicted;
  const size = sizeOf(plan.text);
  return {
    path: file.path,
    marked: due.length,
    archived: archived.map(({ id }) => id),
    ...size,
    overBudget: overBudget(size),
  };
}
