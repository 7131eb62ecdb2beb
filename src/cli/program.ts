import { Command, CommanderError } from "commander";
import { messageOf, UserError } from "../model/problem.ts";
import { VERSION } from "../store/runtime.ts";
import { addCheckpointCommands } from "./checkpoints.ts";
import { addConsultCommand } from "./consult.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addGuardCommands } from "./guard.ts";
import { arrangeHelp, HELP_STYLE, usageMessage } from "./help.ts";
import { addImportCommand } from "./import.ts";
import { addInstallCommands } from "./install.ts";
import { addInstinctCommands } from "./instincts.ts";
import { addMemoryCommands } from "./memory.ts";
import { addRuleCommands } from "./rules.ts";
import { spellOut } from "./shorthand.ts";
import { addSkillCommands } from "./skills.ts";
import { addStatusCommands } from "./status.ts";
import { Cancelled, EXIT, UsageError, warn } from "./terminal.ts";
import { addTrustCommand } from "./trust.ts";
import { addWikiCommands } from "./wiki.ts";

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
    warn(error instanceof UserError ? (error.mend ?? "") : "`ingrained doctor` may show the cause.");
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
