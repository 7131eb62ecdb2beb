import { type Command, InvalidArgumentError, Option } from "commander";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

const actions = () => import("./instinct-actions.ts");
const CHECK_FLAG = ["--check <yaml>", "a check in the rule language, as YAML or JSON"] as const;

function confidence(text: string): number {
  if (!text.trim() || !(Number(text) >= 0 && Number(text) <= 1))
    throw new InvalidArgumentError("Give a number from 0 to 1.");
  return Number(text);
}

function addStoreCommands(instincts: Command): void {
  instincts
    .command("list")
    .description("list the instincts")
    .addOption(
      new Option("--status <status>", "only these").choices([
        "candidate",
        "active",
        "promoted",
        "deprecated",
        "pruned",
      ]),
    )
    .option("--all", "the archive too")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained instincts list --status candidate"))
    .action(async (options) => (await actions()).list(options));
  instincts
    .command("show <id>")
    .description("show one instinct")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained instincts show 1a2b"))
    .action(async (id, options) => (await actions()).showOne(id, options));
  instincts
    .command("edit <id> [rule]")
    .description("change an instinct's wording or its check")
    .option("--behavior <text>", "the rule, if not given as an argument")
    .option("--when, --observation <text>", "when it applies")
    .option(...CHECK_FLAG)
    .option("--no-check", "remove its check")
    .option("--enforce", "let its check stop calls")
    .addOption(new Option("--remind", "let its check only remind").conflicts("enforce"))
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples(
        "ingrained instincts edit 1a2b 'Never push to main or release'",
        "ingrained instincts edit 1a2b --remind",
      ),
    )
    .action(async (id, rule, options) => (await actions()).edit(id, { behavior: rule, ...options }));
  instincts
    .command("deprecate <id>")
    .description("take an instinct out of force")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained instincts deprecate 1a2b"))
    .action(async (id, options) => (await actions()).deprecate(id, options));
  instincts
    .command("restore <id>")
    .alias("accept")
    .description("put a candidate, a deprecated or an archived instinct in force")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained instincts restore 1a2b"))
    .action(async (id, options) => (await actions()).restore(id, options));
}

export function addInstinctCommands(program: Command): void {
  program
    .command("learn")
    .description("make a rule by hand")
    .argument("[rule...]", "what to do or not to do")
    .option("--behavior <text>", "the rule, if not given as an argument")
    .option("--when, --observation <text>", "when it applies")
    .option(...CHECK_FLAG)
    .option("--confidence <number>", "to start with (default: 0.7)", confidence)
    .option("--tag <tags...>", "tags of your own")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples(
        "ingrained learn 'Use pnpm, not npm'",
        "ingrained learn 'Leave the fixtures alone' --check 'when: { paths: test/fixtures }'",
      ),
    )
    .action(async (rule: string[], options) => (await actions()).learn({ behavior: rule.join(" "), ...options }));

  addStoreCommands(
    program
      .command("instincts")
      .description("list and change the rules and lessons that it has learned")
      .addHelpText(
        "after",
        examples(
          "ingrained instincts list --status candidate",
          "ingrained instincts edit 1a2b 'Never push to main or release'",
        ),
      ),
  );

  program
    .command("why <id>")
    .description("show an instinct's quote and each event behind its numbers")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained why inst-1a2b3c4d"))
    .action(async (id, options) => (await actions()).why(id, options));

  program
    .command("evolve")
    .description("turn well-proven instincts into skills")
    .argument("[id]", "only this instinct, or this skill")
    .option("--revert", "withdraw the skill and deprecate its instincts")
    .option("-y, --yes", "do not ask")
    .option("--json", "print JSON; without --yes, only list")
    .addHelpText("after", examples("ingrained evolve", "ingrained evolve --revert use-pnpm-not-npm"))
    .action(async (id, options) => (await import("./evolve.ts")).evolve(id, options));

  program
    .command("export")
    .summary("write your instincts and memory to a file")
    .description("write the instincts and personal memory as JSON Lines, for `ingrained import`")
    .argument("[file]", "by default, standard output")
    .option("--json", "as one JSON array")
    .addHelpText("after", examples("ingrained export ~/app-instincts.jsonl"))
    .action(async (file, options) => (await actions()).exportAll(file, options));
}
