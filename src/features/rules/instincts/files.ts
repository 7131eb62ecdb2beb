import { below } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";

export function instinctFiles({ personal }: Project) {
  return {
    store: below(personal, "instinct-store.jsonl"),
    archive: below(personal, "archive", "instincts.jsonl"),
    /** Evidence that no longer fits in its record. */
    evidence: below(personal, "archive", "evidence.jsonl"),
    summary: below(personal, "instinct-summary.json"),
    /** Where a save puts the store's damaged lines. */
    damaged: below(personal, "archive", "damaged-instincts.txt"),
  };
}
