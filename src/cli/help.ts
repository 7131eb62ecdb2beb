import type { Command, HelpConfiguration } from "commander";
import { examples } from "./terminal.ts";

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
