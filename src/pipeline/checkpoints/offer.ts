import { placeOf } from "../../checkpoints/places.ts";
import { statOf } from "../../store/files.ts";
import type { Moment } from "../moment.ts";

const LOSS_WORD =
  /undo|lost|gone|missing|delet|wip|overwr|restor|recover|back|destroy|vanish|disappear|nuked|clobber|eras|blew/i;

/** Tells the agent of `ingrained undo` when a prompt says that work was lost. The usual cost is one short pattern. */
export async function offerUndo({ project, event, config, say }: Moment<"user-prompt-submit">): Promise<void> {
  if (!config.checkpoints.enabled || !LOSS_WORD.test(event.typed) || !statOf(placeOf(project, "lines"))) return;
  if (!(await import("../../checkpoints/complaint.ts")).speaksOfLoss(event.typed)) return;
  say({
    rank: "guard",
    key: "undo",
    text:
      "Ingrained keeps checkpoints of uncommitted files, branches and stashes. If work was lost, do not rewrite it from memory: " +
      "`ingrained undo --dry-run` shows what can come back, and `ingrained undo --yes` restores it once the user agrees.",
  });
}
