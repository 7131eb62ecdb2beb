import type { CommandSpec } from "../../../session/feature.ts";

const actions = () => import("./actions.ts");

export const COMMANDS: CommandSpec[] = [
  {
    name: "wiki",
    description: "keep a page for each agent, skill, rule and guide",
    commands: [
      {
        name: "init",
        description: "opt this project in: the team setting, a GitHub workflow and the first pages",
        takes: { "--no-workflow": "leave out the GitHub workflow" },
        examples: ["wiki init --no-workflow"],
        run: async (options) => (await actions()).runInit(options),
      },
      {
        name: "sync",
        description: "bring every page up to date; notes outside the generated block are kept",
        takes: {
          "--archive": "move pages that have notes but no source to the wiki's archive folder",
          "--dry-run": "show what would change",
        },
        examples: ["wiki sync --dry-run"],
        harmless: true,
        run: async (options) => (await actions()).runSync(options),
      },
      {
        name: "ingest",
        description: "write the page of one source, and the links to it",
        takes: { "<path>": "a source file, or a folder of them", "--dry-run": "show what would change" },
        examples: ["wiki ingest docs/guides/release.md"],
        harmless: true,
        run: async (path, options) => (await actions()).runIngest(path, options),
      },
      {
        name: "lint",
        description: "exit with 1 on missing, stale or orphaned pages and broken links",
        harmless: true,
        run: async (options) => (await actions()).runLint(options),
      },
    ],
  },
];
