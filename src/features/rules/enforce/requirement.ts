import type { SimpleCommand } from "../../../model/command.ts";
import type { SessionState } from "../../../session/state.ts";
import { analyse } from "../../../shell/analyse.ts";
import { onlyPretends } from "../../../shell/options.ts";
import { runKindOf } from "../../../shell/run-kind.ts";
import { isGenerated, touchedFiles } from "../../../shell/touched-files.ts";
import { pathWithin } from "../../../store/paths.ts";

/** `npm run test`, `npm test` and `npm --silent test` are one command. */
function essence({ program, args }: SimpleCommand): string {
  return `${[program, ...args.filter((arg) => arg !== "run" && !arg.startsWith("-"))].join(" ")} `;
}

/**
 * Whether what a rule requires has passed since the last edit. `line` is the command line up to and including the step in
 * question: a run there counts if the step depends on its success, and an edit there undoes all that came before.
 */
export function isMet(
  required: string,
  before: SessionState["passed"],
  line: readonly SimpleCommand[],
  root: string,
): boolean {
  const commandsIn = (text: string) => analyse(text, { cwd: "/" }).commands;
  const edits = (command: SimpleCommand) =>
    touchedFiles(command).edited.some((path) => !isGenerated(pathWithin(root, path) ?? "tmp"));
  const lastEdit = line.slice(0, -1).findLastIndex(edits);
  const passed = lastEdit < 0 ? before : [];
  const inLine = line.slice(Math.max(lastEdit + 1, line.at(-1)?.dependsFrom ?? line.length), -1);
  // The exit code of a pipeline is its last program's.
  const isPiped = (command: SimpleCommand) =>
    command.pipedTo || (command.wraps && line[line.indexOf(command) + 1]?.pipedTo);
  const ran = [
    ...passed.flatMap(({ command = "" }) => commandsIn(command)),
    ...inLine.filter((command) => !isPiped(command)),
  ].filter(({ args }) => !onlyPretends(args));
  if (passed.some(({ run }) => run === required) || ran.some((command) => runKindOf(command) === required)) return true;
  const wanted = commandsIn(required).filter(({ wraps }) => !wraps);
  return wanted.length > 0 && wanted.every((command) => ran.some((done) => essence(done).startsWith(essence(command))));
}
