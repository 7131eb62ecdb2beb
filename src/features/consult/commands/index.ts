import type { Command } from "commander";
import { HOSTS, listHosts } from "../../../hosts/index.ts";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

export function addConsultCommand(program: Command): void {
  program
    .command("consult")
    .summary("get a second opinion from two providers' models")
    .description(
      `Put one question to ${listHosts("and", HOSTS.filter(({ ask }) => ask).slice(0, 2))}, and compare their answers. Secrets, paths and the project's names are taken out first. The models see no files.`,
    )
    .argument("<question...>", "the decision, its options and its constraints; - reads standard input")
    .option("--dry-run", "show exactly what would be sent, and send nothing")
    .option("-y, --yes", "send without asking")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples(
        'ingrained consult "Postgres or SQLite for a single-node job queue of 50 jobs a second?"',
        "ingrained consult --dry-run - < question.md",
      ),
    )
    .action(async (words, options) => (await import("./actions.ts")).runConsult(words, options));
}
