import type { Command } from "commander";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

const work = () => import("./actions.ts");

export function addWikiCommands(program: Command): void {
  const wiki = program
    .command("wiki")
    .description("keep a page for each agent, skill, rule and guide")
    .addHelpText(
      "after",
      examples("ingrained wiki init", "ingrained wiki ingest .claude/agents/reviewer.md", "ingrained wiki lint"),
    );

  wiki
    .command("init")
    .description("opt this project in: the team setting, a GitHub workflow and the first pages")
    .option("--no-workflow", "leave out the GitHub workflow")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained wiki init --no-workflow"))
    .action(async (options) => (await work()).runInit(options));

  wiki
    .command("sync")
    .description("bring every page up to date; notes outside the generated block are kept")
    .option("--archive", "move pages that have notes but no source to the wiki's archive folder")
    .option("--dry-run", "show what would change")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained wiki sync --dry-run"))
    .action(async (options) => (await work()).runSync(options));

  wiki
    .command("ingest")
    .description("write the page of one source, and the links to it")
    .argument("<path>", "a source file, or a folder of them")
    .option("--dry-run", "show what would change")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained wiki ingest .claude/agents/reviewer.md"))
    .action(async (path, options) => (await work()).runIngest(path, options));

  wiki
    .command("lint")
    .description("exit with 1 on missing, stale or orphaned pages and broken links")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained wiki lint"))
    .action(async (options) => (await work()).runLint(options));
}
