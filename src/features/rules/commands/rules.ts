import { type Command, Option } from "commander";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

const actions = () => import("./rule-actions.ts");

export function addRuleCommands(program: Command): void {
  program
    .command("share <id>")
    .summary("turn an instinct into a team rule")
    .description("turn a personal instinct into a team rule in .ingrained/rules/")
    .addOption(
      new Option("--priority <priority>", "by default MUST if it is enforced, else SHOULD").choices([
        "MUST",
        "SHOULD",
        "MAY",
      ]),
    )
    .addOption(new Option("--scope <scope>", "who gets it").choices(["all", "agents", "orchestrator"]))
    .option("--text <text>", "other words for the team")
    .option("-y, --yes", "do not ask first")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained share inst-1a2b3c4d --priority SHOULD"))
    .action(async (id, options) => (await actions()).share(id, options));

  const rules = program
    .command("rules")
    .description("list, check and add the team's rules")
    .addHelpText(
      "after",
      examples("ingrained rules lint", "ingrained rules suggest", "ingrained rules add no-skipping-hooks"),
    );
  rules
    .command("list")
    .description("list the team's rules")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained rules list"))
    .action(async (options) => (await actions()).list(options));
  for (const [name, description] of [
    ["lint", "find invalid files, duplicate ids, missing documents and failing examples; exit with 1 if there are any"],
    ["test", "the same as lint, and count the examples"],
  ] as const) {
    rules
      .command(name)
      .description(description)
      .option(...JSON_FLAG)
      .addHelpText("after", examples(`ingrained rules ${name}`))
      .action(async (options) => (await actions()).lint({ ...options, count: name === "test" }));
  }
  rules
    .command("suggest")
    .description("offer checks for the lines of CLAUDE.md and AGENTS.md that can be enforced")
    .option("-y, --yes", "write them all")
    .option("--json", "print JSON; without --yes, only list")
    .addHelpText("after", examples("ingrained rules suggest"))
    .action(async (options) => (await actions()).suggest(options));
  rules
    .command("add [starters...]")
    .description("copy rules from the starter set; with no name, list it")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained rules add", "ingrained rules add no-skipping-hooks"))
    .action(async (names, options) => (await actions()).addStarters(names, options));
}
