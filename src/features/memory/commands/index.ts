import { type Command, InvalidArgumentError, Option } from "commander";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";
import { MEMORY_SCOPES, NOTE_KINDS } from "../entries.ts";

const recalling = () => import("./view.ts");
const viewing = () => import("./view.ts");
const changing = () => import("./change.ts");

const ENTRY_HELP = "an entry's id, or words that it holds";

const MEMORY_EXAMPLES = {
  show: "ingrained memory show --scope project",
  check: "ingrained memory check .claude/agent-memory/reviewer/MEMORY.md",
  edit: 'ingrained memory edit --entry 3kf9a2x --text "The API listens on port 4000"',
  tidy: "ingrained memory tidy --dry-run",
  confirm: "ingrained memory confirm 3kf9a2x",
  forget: 'ingrained memory forget "Project Falcon"',
};

function positive(value: string): number {
  if (!/^[1-9]\d{0,5}$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(value);
}

function addRemember(program: Command): void {
  program
    .command("remember")
    .description("save a fact to MEMORY.md")
    .argument("<text...>", "the fact, in one sentence")
    .addOption(
      new Option("--scope <scope>", "personal, committed, or for all projects").choices(MEMORY_SCOPES).default("local"),
    )
    .addOption(new Option("--kind <kind>", "decides the section").choices(NOTE_KINDS).default("note"))
    .option("--context <text>", "what was going on")
    .option("--contradicts <id>", "an entry that this shows to be wrong")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples(
        'ingrained remember "The staging database is reset every Monday"',
        'ingrained remember --scope project --kind decision "Money is stored in cents"',
      ),
    )
    .action(async (words, options) => (await changing()).runRemember(words.join(" "), options));
}

function addRecall(program: Command): void {
  program
    .command("recall")
    .summary("search memories, rules and past sessions")
    .description("search memories, rules, instincts, past sessions and the archive")
    .argument("[query...]", "words in any script; without any, the newest are listed")
    .option("--since <date>", "YYYY-MM-DD, or an age such as 7d")
    .option("--until <date>", "the last day to include")
    .option("--branch <name>", "only the sessions that worked on this branch")
    .option("--limit <count>", "how many to show", positive, 10)
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained recall token refresh", "ingrained recall --branch billing --since 2w"))
    .action(async (words, options) => (await recalling()).runRecall(words.join(" "), options));
}

export function addMemoryCommands(program: Command): void {
  addRemember(program);
  addRecall(program);
  const memory = program
    .command("memory")
    .description("show, check and fix MEMORY.md")
    .addHelpText("after", examples(...Object.values(MEMORY_EXAMPLES)));
  const subcommand = (name: keyof typeof MEMORY_EXAMPLES, description: string, entryHelp?: string) => {
    const command = memory.command(name).description(description);
    if (entryHelp) command.argument("<entry>", entryHelp);
    return command
      .argument("[file]", "any MEMORY.md, in place of the three scopes")
      .addOption(new Option("--scope <scope>", "only this scope").choices(MEMORY_SCOPES))
      .option(...JSON_FLAG)
      .addHelpText("after", examples(MEMORY_EXAMPLES[name]));
  };
  subcommand("show", "list the entries as they stand today").action(async (file, options) =>
    (await viewing()).runShow(file, options),
  );
  subcommand("check", "list what needs review; exit with 1 if anything does").action(async (file, options) =>
    (await viewing()).runCheck(file, options),
  );
  subcommand("edit", "open the file in your editor, or reword one entry")
    .option("--entry <entry>", ENTRY_HELP)
    .option("--text <text>", "its new wording")
    .action(async (file, options) => (await changing()).runEdit(file, options));
  subcommand("tidy", "write the decay markers, and archive what exceeds the budget")
    .option("--dry-run", "only say what would change")
    .action(async (file, options) => (await changing()).runTidy(file, options));
  subcommand("confirm", "vouch for an entry: high confidence as of today", ENTRY_HELP).action(
    async (entry, file, options) => (await changing()).runConfirm(entry, file, options),
  );
  subcommand("forget", "remove an entry or some words, from journals and archives too", "an entry's id, or any words")
    .option("-y, --yes", "do not ask")
    .action(async (entry, file, options) => (await changing()).runForget(entry, file, options));
}
