import type { Entry } from "../../../model/journal.ts";
import type { Batch, Saving } from "../../../session/save.ts";
import { statementsIn } from "../prompt.ts";
import { captureOf } from "./record.ts";

/** Candidates from the prompts of an imported transcript. */
export function rulesInTranscript({ entries, session }: Batch, saving: Saving): Entry[] {
  const statements = entries.flatMap((entry) =>
    entry.type === "prompt" ? statementsIn(saving, entry.text, () => "normal").statements : [],
  );
  return statements
    .filter(({ sessionOnly }) => !sessionOnly)
    .map((statement) => ({
      type: "capture",
      at: saving.now,
      capture: { ...captureOf(statement, session), active: false, past: true },
    }));
}
