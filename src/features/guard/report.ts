import { commandText, type SimpleCommand } from "../../model/command.ts";
import type { Finding } from "../../model/finding.ts";
import type { Weighing } from "./context.ts";

type Objection = Pick<Finding, "rule" | "target" | "reason" | "advice">;

function report(verdict: Finding["verdict"], weighing: Weighing, command: SimpleCommand, objection: Objection): void {
  weighing.findings.push({ verdict, ...objection, subject: commandText(command), scripted: command.scripted });
}

/** For a loss that the user may well want. */
export function ask(weighing: Weighing, command: SimpleCommand, objection: Objection): void {
  report("ask", weighing, command, objection);
}

/** For a catastrophe, which no approval lifts. */
export function deny(weighing: Weighing, command: SimpleCommand, objection: Objection): void {
  report("deny", weighing, command, objection);
}

/** Findings name the command at fault, so a call of another tool is given the form of one: `delete notes.md`. */
export function asCommand(program: string, args: string[], cwd: string): SimpleCommand {
  return { program, path: program, words: [], args, cwd, env: {}, redirects: [], wrappers: [] };
}
