import type { CommandSpec } from "../../../session/feature.ts";

/** The parser drops the `--`, and without it `undo -- src` would read as `undo src`. */
async function undo(first: string | undefined, rest: string[], options: object): Promise<void> {
  const dashes = process.argv.indexOf("--");
  const words = first === undefined ? rest : [first, ...rest];
  const hasId = dashes < 0 || words.length > process.argv.length - dashes - 1;
  await (await import("./undo.ts")).undoCommand(hasId ? first : undefined, hasId ? rest : words, options);
}

export const COMMANDS: CommandSpec[] = [
  {
    name: "checkpoints",
    description: "list and inspect the checkpoints that undo restores from",
    commands: [
      {
        name: "list",
        description: "list this worktree's checkpoints, newest first",
        takes: { "--all": "include the clone's other worktrees" },
        examples: ["checkpoints list --all"],
        harmless: true,
        run: async (options) => (await import("./show.ts")).listCommand(options),
      },
      {
        name: "show",
        description: "show what a checkpoint holds, and its diff from the files as they are now",
        takes: { "<id>": "the checkpoint, or the start of its id", "[paths...]": "only these files and folders" },
        examples: ["checkpoints show 3f9a1c2", "checkpoints show 3f9 -- src"],
        harmless: true,
        run: async (id, paths, options) => (await import("./show.ts")).showCommand(id, paths, options),
      },
    ],
  },
  {
    name: "undo",
    usage: "[options] [id] [-- paths...]",
    description: "bring back work that a command destroyed",
    takes: {
      "[id]": "a checkpoint; by default, the one before the most recent loss",
      "[paths...]": "only these files and folders",
      "--dry-run": "only show what would be restored",
      "-y, --yes": "do not ask",
    },
    examples: ["undo", "undo --dry-run", "undo -- src/app.ts", "undo 3f9a1c2 -- ."],
    run: undo,
  },
];
