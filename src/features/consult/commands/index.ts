import type { CommandSpec } from "../../../session/feature.ts";

export const COMMANDS: CommandSpec[] = [
  {
    name: "consult",
    summary: "get a second opinion from two providers' models",
    description:
      "Put one question to two hosts' models, and compare their answers. Secrets, paths and the project's names are taken out first. The models see no files.",
    takes: {
      "<question...>": "the decision, its options and its constraints; - reads standard input",
      "--dry-run": "show exactly what would be sent, and send nothing",
      "-y, --yes": "send without asking",
    },
    examples: [
      'consult "Postgres or SQLite for a single-node job queue of 50 jobs a second?"',
      "consult --dry-run - < question.md",
    ],
    run: async (words, options) => (await import("./actions.ts")).runConsult(words, options),
  },
];
