import { type CheckpointSummary, listCheckpoints } from "../../checkpoints/lines.ts";
import { listSome } from "../../model/text.ts";
import { plain, show, table } from "../terminal.ts";
import { checkpointWorkspace } from "./scope.ts";
import { occasionOf, sizeOf, timeOf } from "./wording.ts";

function render(checkpoints: CheckpointSummary[], all: boolean): string {
  const rows = checkpoints.map((checkpoint) => [
    checkpoint.id,
    timeOf(checkpoint.at),
    checkpoint.session?.slice(0, 8) ?? "-",
    String(checkpoint.counts.files),
    sizeOf(checkpoint.bytes),
    ...(all ? [checkpoint.root] : []),
    occasionOf(checkpoint),
  ]);
  const header = ["id", "when", "session", "files", "size", ...(all ? ["worktree"] : []), "taken"];
  const skipped = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.skipped.map(({ path }) => path)))];
  return (
    table(header, rows) +
    (skipped.length ? plain(`\n\nSkipped: ${listSome(skipped, 5)}. \`ingrained checkpoints show ID\` says why.`) : "")
  );
}

export async function listCommand(options: { all?: boolean; json?: boolean }): Promise<void> {
  const { project, config } = await checkpointWorkspace({ dryRun: true });
  const none = config.checkpoints.enabled
    ? "No checkpoints yet. They are taken at each prompt, at the end of each turn, and before a command destroys work."
    : "No checkpoints: `checkpoints.enabled` is off.";
  const checkpoints = listCheckpoints(project, { allWorktrees: options.all });
  show(checkpoints, options, () => (checkpoints.length ? render(checkpoints, Boolean(options.all)) : none));
}
