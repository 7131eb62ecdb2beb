import { Command, CommanderError, type HelpConfiguration } from "commander";
import { addCheckpointCommands } from "../../features/checkpoints/commands/index.ts";
import { addConsultCommand } from "../../features/consult/commands/index.ts";
import { addMemoryCommands } from "../../features/memory/commands/index.ts";
import { addInstinctCommands } from "../../features/rules/commands/instincts.ts";
import { addRuleCommands } from "../../features/rules/commands/rules.ts";
import { addSkillCommands } from "../../features/skills/commands/index.ts";
import { addWikiCommands } from "../../features/wiki/commands/index.ts";
import { messageOf, UserError } from "../../model/problem.ts";
import { VERSION } from "../../store/runtime.ts";
import { Cancelled, EXIT, examples, UsageError, warn } from "../../terminal/terminal.ts";
import {
  addAgentCommands,
  addDoctorCommand,
  addGuardCommands,
  addImportCommand,
  addInstallCommands,
  addStatusCommands,
  addTrustCommand,
} from "./commands.ts";

/** In the order of `ingrained --help`: the most used first. */
const GROUPS = {
  "Day to day:": ["status", "undo", "review", "allow", "log", "explain", "checkpoints", "report"],
  "Rules:": ["learn", "instincts", "why", "import", "export", "share", "rules", "evolve"],
  "Memory:": ["remember", "recall", "memory"],
  "Skills and agents:": ["skills", "agents", "wiki", "consult"],
  "Setup:": ["init", "doctor", "trust", "uninstall"],
};

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A description is written as a phrase, for lists. It heads its own help as a sentence. */
export const HELP_STYLE: HelpConfiguration = {
  subcommandTerm: (command) => command.name(),
  commandDescription: (command) => capitalised(command.description()).replace(/\.?$/, "."),
};

/** Rewords the parser's errors to read like ours. */
export function usageMessage(text: string): string {
  return text
    .replace(/^error: (.*?)\.?$/m, (_, message: string) => `ingrained: ${capitalised(message)}.`)
    .replace(/^\((Did you mean .*)\)$/m, "$1");
}

function pointToHelp(command: Command, path: string): void {
  command.helpCommand(false).showHelpAfterError(`See \`${path} --help\`.`);
  for (const child of command.commands) pointToHelp(child, `${path} ${child.name()}`);
}

/** Call it once all commands are declared. */
export function arrangeHelp(program: Command): void {
  const order = Object.values(GROUPS).flat();
  // Commander lists groups and commands in the order of this array, and has no setting for it.
  (program.commands as Command[]).sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  for (const [heading, names] of Object.entries(GROUPS))
    for (const command of program.commands) if (names.includes(command.name())) command.helpGroup(heading);
  pointToHelp(program, program.name());
  program.addHelpText(
    "after",
    examples("ingrained init", "ingrained learn 'Use pnpm, not npm'", "ingrained help undo"),
  );
}

const LISTING = ["list", "show"];
const HELP_FLAGS = ["-h", "--help"];

function childOf(parent: Command, word: string | undefined): Command | undefined {
  return parent.commands.find((child) => [child.name(), ...child.aliases()].some((name) => name === word));
}

/** An unknown name is left for the parser to refuse. Nothing that follows it is kept, so no command can run. */
function helpOn(command: Command, [name, ...rest]: string[]): string[] {
  if (name === undefined || name === "help" || !command.commands.length) return ["--help"];
  const child = childOf(command, name);
  return child ? [name, ...helpOn(child, rest)] : [name];
}

/**
 * Spells out `help rules add` as `rules add --help`, and `rules` as `rules list`. Commander's own help command goes one
 * level deep, and its default subcommand would take a mistyped name for an argument.
 */
export function spellOut(program: Command, words: string[]): string[] {
  const [first, ...rest] = words;
  if (first === undefined || first === "help")
    return helpOn(
      program,
      rest.filter((word) => !word.startsWith("-")),
    );
  const group = childOf(program, first);
  const listing = group && LISTING.find((name) => childOf(group, name));
  const namesNone = (rest[0] ?? "-").startsWith("-") && !rest.some((word) => HELP_FLAGS.includes(word));
  return listing && namesNone ? [first, listing, ...rest] : words;
}

const COMMANDS = [
  addInstallCommands,
  addDoctorCommand,
  addTrustCommand,
  addStatusCommands,
  addGuardCommands,
  addCheckpointCommands,
  addInstinctCommands,
  addImportCommand,
  addRuleCommands,
  addMemoryCommands,
  addSkillCommands,
  addWikiCommands,
  addAgentCommands,
  addConsultCommand,
];

export async function runCli(argv: string[]): Promise<void> {
  const program = new Command("ingrained")
    .description("Tell your coding agent once.")
    .usage("<command> [options]")
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .configureHelp(HELP_STYLE)
    .configureOutput({ outputError: (text) => warn(usageMessage(text).trimEnd()) })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  arrangeHelp(program);
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => process.exit(EXIT.ok));
  try {
    await program.parseAsync(spellOut(program, argv.slice(2)), { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
      return;
    }
    if (error instanceof Cancelled) {
      process.exitCode = EXIT.cancelled;
      return;
    }
    warn(`ingrained: ${messageOf(error)}`);
    warn(error instanceof UserError ? (error.fix ?? "") : "`ingrained doctor` may show the cause.");
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
