import type { SimpleCommand, Word } from "../model/command.ts";
import { applyBuiltin } from "./builtins.ts";
import { outputOf } from "./output.ts";
import {
  type Inner,
  MAX_DEPTH,
  type Run,
  resolveIn,
  type Scope,
  subshell,
  TooComplex,
  tooDeep,
  word,
} from "./scope.ts";
import { innerCommands } from "./wrappers/index.ts";

export type Surroundings = Pick<SimpleCommand, "env" | "redirects" | "stdin" | "pipedFrom">;

const MOST_ARGUMENTS = 100_000;

/** These run their operand in the shell itself, so a `cd` behind them still counts. */
const IN_SAME_SHELL = ["command", "builtin", "time"];

function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
  return /[.@]/.test(name) ? name.replace(/(?<=.)(?:@.*|\.(?:exe|cmd|bat|com))$/, "") : name;
}

function noteWrites(command: SimpleCommand, scope: Scope): void {
  const targets =
    command.program === "tee" ? command.words.map((target) => ({ op: "write", target })) : command.redirects;
  for (const { op, target } of targets) {
    const text = op === "read" ? undefined : outputOf(command, scope);
    if (text === undefined) continue;
    const path = resolveIn(command.cwd, target.text);
    scope.run.written.set(path, (op === "append" ? (scope.run.written.get(path) ?? "") : "") + text);
  }
}

function runInner({ runs, within, params, env }: Inner, outer: SimpleCommand, scope: Scope): void {
  const { stdin, pipedFrom, program } = outer;
  const surroundings = { stdin, pipedFrom, wrappers: [...scope.wrappers, program], depth: scope.depth + 1 };
  const inner = IN_SAME_SHELL.includes(program) ? scope : subshell(scope, { ...surroundings, ...within });
  const variables = { ...outer.env, ...env };
  if (!within?.remote && inner !== scope)
    for (const [name, value] of Object.entries(variables)) inner.variables[name] = [word(value)];
  if (typeof runs !== "string") {
    const input = inner === scope ? stdin : inner.stdin;
    invoke(runs, { env: variables, redirects: [], stdin: input, pipedFrom }, inner, scope.depth + 1);
    return;
  }
  inner.variables["0"] = params?.slice(0, 1);
  inner.variables["@"] = params?.slice(1) ?? [];
  scope.run.walk(runs, inner);
}

/** A script that this command line wrote, given by name as in `psql -f`, is as good as its input. */
function scriptGivenByName({ args, cwd }: SimpleCommand, { written }: Run): string | undefined {
  const file = args.find((_, index) => args[index - 1] === "-f" || args[index - 1] === "--file");
  return file ? written.get(resolveIn(cwd, file)) : undefined;
}

/** The text of the program itself, if it is a shell script that this command line wrote. */
function ownShellScript({ path, cwd }: SimpleCommand, { written }: Run): string | undefined {
  const text = path.includes("/") ? written.get(resolveIn(cwd, path)) : undefined;
  const hasOtherInterpreter = text && /^#!(?!.*sh\b)/.test(text);
  return hasOtherInterpreter ? undefined : text;
}

function runNested(name: Word, command: SimpleCommand, scope: Scope): void {
  const { program, args, words } = command;
  const { run } = scope;
  if (program === "eval") run.walk(args.join(" "), scope);
  if (program === "trap" && args.length > 1) run.walk(args[args[0] === "--" ? 1 : 0] ?? "", subshell(scope));
  const script = ownShellScript(command, run);
  const before = run.commands.length;
  const inners = script ? [{ runs: script, params: [name, ...words] }] : innerCommands(command, scope);
  for (const inner of inners) runInner(inner, command, scope);
  if (run.commands.length > before) command.wraps = true;
}

/** Lists one command with expanded words, then whatever it runs in turn. */
export function invoke(
  [name, ...words]: readonly Word[],
  surroundings: Surroundings,
  scope: Scope,
  depth = scope.depth,
): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (words.length > MOST_ARGUMENTS) throw new TooComplex("it has more arguments than the limit of 100,000");
  if (!name && !surroundings.redirects.length) return;
  const { cwd, wrappers, remote, scripted, captured, run } = scope;
  const path = name?.text ?? "";
  const args = words.map(({ text }) => text);
  const command: SimpleCommand = {
    program: programName(path),
    path,
    words,
    args,
    cwd,
    wrappers,
    remote,
    scripted,
    captured,
    dependsFrom: scope.exitsOnError ? 0 : scope.dependsFrom,
    ...surroundings,
  };
  if (run.written.size) command.stdin ??= scriptGivenByName(command, run);
  if (command.pipedFrom) command.pipedFrom.pipedTo = command;
  run.commands.push(command);
  if (!name) return;
  noteWrites(command, scope);
  applyBuiltin(command, scope);
  runNested(name, command, scope);
}
