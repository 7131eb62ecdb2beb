import type { HookContext } from "../../../session/context.ts";
import { statOf } from "../../../store/files.ts";
import { placeOf } from "../places.ts";

const WORK =
  "(?:work|changes|edits|files?|folder|directory|code|branch|stash|commits?|everything|\\S+\\.\\w{1,8}|\\.env)";
const DESTROYED = "(?:deleted|wiped|overwr[io]t\\w+|destroyed|erased|nuked|clobbered|blew away|lost)";
const OWNED = `(?:(?:all|of|my|our|the|those|that|uncommitted|unstaged|untracked|local|deleted|lost) ){1,4}${WORK}`;

const COMPLAINT = new RegExp(
  [
    `\\b(?:you|that|it|script|command|reset|clean) (?:just |accidentally |also |has |have )*${DESTROYED} (?:my|all|our|everything|${OWNED}|\\S*[./]\\w)`,
    `\\b(?:i|we)(?:'ve| have)? (?:just |accidentally )*(?:lost ${OWNED}|lost everything)`,
    `\\baccidentally ${DESTROYED}`,
    `\\bwhere(?:'s| is| are| did| have)? (?:all )?my (?:\\S+ ){0,3}(?:go|gone)\\b|\\byou (?:just )?${DESTROYED} (?:it|them|those)\\W*$`,
    `(?:^|\\s)${WORK} (?:is|are|was|were|got|has been|have been) (?:now |all |just )*(?:gone|lost|wiped|overwritten|destroyed|erased|nuked|clobbered)`,
    `\\bmy (?:\\S+ ){0,2}${WORK} (?:(?:is|are|was|were|got|went) (?:missing|deleted)|(?:has |have )?(?:vanished|disappeared))`,
    `\\b(?:recover|restore) (?:\\S+ ){0,2}(?:my|deleted|lost|uncommitted) (?:\\S+ ){0,2}${WORK}`,
    `\\b(?:get|bring) (?:${OWNED} back|back ${OWNED})`,
    "\\bundo (?:that|it|what you|(?:the|your) (?:last )?(?:command|reset|delet\\w+|rm|clean|script))\\b",
    "^\\W*(?:please )?undo\\W*$",
  ].join("|"),
  "i",
);

const OPENING = 2000;

/** Whether a prompt says that work was lost or asks for it back, as opposed to asking for an undo button. */
export function speaksOfLoss(prompt: string): boolean {
  const opening = prompt.slice(0, OPENING).replace(/\S{100,}/g, "…");
  return COMPLAINT.test(opening.replace(/\s+/g, " "));
}

const LOSS_WORD =
  /undo|lost|gone|missing|delet|wip|overwr|restor|recover|back|destroy|vanish|disappear|nuked|clobber|eras|blew/i;

/** Tells the agent of `ingrained undo` when a prompt says that work was lost. The usual cost is one short pattern. */
export async function offerUndo({ project, event, config, say }: HookContext<"user-prompt-submit">): Promise<void> {
  if (!config.checkpoints.enabled || !LOSS_WORD.test(event.typed) || !statOf(placeOf(project, "lines"))) return;
  if (!speaksOfLoss(event.typed)) return;
  say({
    rank: "guard",
    key: "undo",
    text:
      "Ingrained keeps checkpoints of uncommitted files, branches and stashes. If work was lost, do not rewrite it from memory: " +
      "`ingrained undo --dry-run` shows what can come back, and `ingrained undo --yes` restores it once the user agrees.",
  });
}
