import type { Command } from "commander";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

/** Commander drops the `--`, and without it `undo -- src` would read as `undo src`. */
function splitAtDashes({ args }: Command): { ids: string[]; paths: string[] } {
  const dashes = process.argv.indexOf("--");
  const paths = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  return { ids: args.slice(0, args.length - paths.length), paths };
}

export function addCheckpointCommands(program: Command): void {
  const checkpoints = program
    .command("checkpoints")
    .description("list and inspect the checkpoints that undo restores from")
    .addHelpText("after", examples("ingrained checkpoints", "ingrained checkpoints show 3f9a1c2"));

  checkpoints
    .command("list")
    .description("list this worktree's checkpoints, newest first")
    .option("--all", "include the clone's other worktrees")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained checkpoints list --all"))
    .action(async (options) => (await import("./show.ts")).listCommand(options));

  checkpoints
    .command("show")
    .description("show what a checkpoint holds, and its diff from the files as they are now")
    .argument("<id>", "the checkpoint, or the start of its id")
    .argument("[paths...]", "only these files and folders")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained checkpoints show 3f9a1c2", "ingrained checkpoints show 3f9 -- src"))
    .action(async (id: string, paths: string[], options) =>
      (await import("./show.ts")).showCommand(id, paths, options),
    );

  program
    .command("undo")
    .description("bring back work that a command destroyed")
    .usage("[options] [id] [-- paths...]")
    .argument("[id]", "a checkpoint; by default, the one before the most recent loss")
    .argument("[paths...]", "only these files and folders")
    .option("--dry-run", "only show what would be restored")
    .option("-y, --yes", "do not ask")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples(
        "ingrained undo",
        "ingrained undo --dry-run",
        "ingrained undo -- src/app.ts",
        "ingrained undo 3f9a1c2 -- .",
      ),
    )
    .action(async (_id, _paths, options, command: Command) => {
      const {
        ids: [id, ...more],
        paths,
      } = splitAtDashes(command);
      await (await import("./undo.ts")).undoCommand(id, [...more, ...paths], options);
    });
}
