import type { SimpleCommand } from "../model/command.ts";
import { pushTargets, readGit } from "../shell/git.ts";
import { isFlag, onlyPretends } from "../shell/options.ts";
import { matchesWildcard } from "../shell/wildcard.ts";
import { pathWithin } from "../store/paths.ts";
import { type Act, familyOf, fileOpsOf, type PathPattern, type Rule, type Situation, type Test } from "./rule.ts";

/** Comments, strings and functions' bodies. Other dollar quotes are left open, because a `DO $$ … $$` block runs. */
const INERT = /--(?=\s|$).*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|'[^']*'|\bas\s+(\$\w*\$)[\s\S]*?\1/gim;

/** The statements in a client's arguments and input, without comments, with strings emptied and blanks collapsed. */
export function sqlStatements({ args, stdin }: SimpleCommand): string[] {
  const texts = [...args.map((arg) => arg.replace(/^(?:--?[\w-]+=|-[ceqQ](?=\w+\s))/, "")), stdin ?? ""];
  return texts
    .flatMap((text) =>
      text.replace(INERT, (inert) => (inert.startsWith("'") ? "''" : " ")).split(/;|^\s*(?:go\s*$|\\.*|\.[a-z].*)/im),
    )
    .map((statement) => statement.replace(/\s+/g, " ").trim())
    .filter(Boolean);
}

const LONGEST_CLUSTER = 6;

function hasSpelling(args: readonly string[], flag: string): boolean {
  const [name = "", value] = flag.split(/=(.*)/s);
  const isShort = /^-[^-]$/.test(name);
  return args.some((arg, index) => {
    if (isShort && value === undefined && /^-[a-z\d]+$/i.test(arg) && arg.length <= LONGEST_CLUSTER)
      return arg.includes(name.slice(1));
    const equals = arg.indexOf("=");
    const given = equals < 0 ? arg : arg.slice(0, equals);
    if (isShort ? given !== name : given.toLowerCase() !== name.toLowerCase()) return false;
    const givenValue = (equals < 0 ? args[index + 1] : arg.slice(equals + 1))?.toLowerCase();
    return value === undefined ? equals < 0 || givenValue !== "false" : givenValue === value.toLowerCase();
  });
}

/** `flag` may list spellings, as in `-f|--force`. */
export function hasFlag(args: readonly string[], flag: string): boolean {
  return flag.split("|").some((spelling) => hasSpelling(args, spelling));
}

/**
 * Whether the arguments that are not flags begin with `wanted`. No table says which flags take a value,
 * so a word right after a flag may count either way.
 */
export function startsWithArgs(args: readonly string[], wanted: readonly string[]): boolean {
  const advance = (step: number): number[] => (wanted[step] === "**" ? [step, ...advance(step + 1)] : [step]);
  let reached = new Set(advance(0));
  for (const [index, arg] of args.entries()) {
    if (reached.has(wanted.length) || reached.size === 0) break;
    if (isFlag(arg)) continue;
    const previous = args[index - 1] ?? "";
    const mayBeValue = isFlag(previous) && previous !== "--" && !previous.includes("=");
    const lower = arg.toLowerCase();
    const next = [...reached].flatMap((step) => {
      const item = wanted[step] ?? "";
      const matches = item !== "**" && item.split("|").some((choice) => matchesWildcard(choice, lower));
      return [...(mayBeValue || item === "**" ? advance(step) : []), ...(matches ? advance(step + 1) : [])];
    });
    reached = new Set(next);
  }
  return reached.has(wanted.length);
}

function mayMatch(patterns: readonly PathPattern[], path: string): PathPattern[] {
  const lower = path.toLowerCase();
  return patterns.filter(({ literal }) => lower.includes(literal));
}

function matchesPath(patterns: readonly PathPattern[], path: string): boolean {
  return mayMatch(patterns, path).some(({ source }) => new RegExp(source, "i").test(path));
}

function isPipedWith(programs: readonly string[], command: SimpleCommand, direction: "pipedFrom" | "pipedTo"): boolean {
  for (let other = command[direction]; other; other = other[direction])
    if (programs.includes(other.program)) return true;
  return false;
}

/** The part of a test that needs no regular expression. */
function outlineFits(test: Test, act: Act): boolean {
  if (act.kind === "milestone") return !test.program && !test.paths && (test.before?.includes(act.name) ?? true);
  if (act.kind === "file") {
    return (
      !test.program &&
      (!test.file || fileOpsOf(test).includes(act.op)) &&
      (!test.paths || mayMatch(test.paths, act.path).length > 0)
    );
  }
  const { command } = act;
  const has = (flag: string) => hasFlag(command.args, flag);
  return (
    !test.paths &&
    (!test.program || test.program.includes(command.program) || test.program.includes(familyOf(command.program))) &&
    (!test.args || startsWithArgs(command.args, test.args)) &&
    (test.anyFlag?.some(has) ?? true) &&
    (test.allFlags?.every(has) ?? true) &&
    !test.noFlag?.some(has) &&
    (!test.pipeFrom || isPipedWith(test.pipeFrom, command, "pipedFrom")) &&
    (!test.pipeTo || isPipedWith(test.pipeTo, command, "pipedTo"))
  );
}

function patternsFit({ argument, text, sql, paths, contains }: Test, act: Act): boolean {
  if (act.kind === "file")
    return (!paths || matchesPath(paths, act.path)) && (!contains || new RegExp(contains, "m").test(act.text ?? ""));
  if (!act.command) return !argument && !text && !sql;
  const { args, env, stdin } = act.command;
  const someMatch = (pattern: string, texts: readonly string[]) => {
    const expression = new RegExp(pattern, "i");
    return texts.some((each) => expression.test(each));
  };
  const whole = () =>
    [...Object.entries(env).map((pair) => pair.join("=")), ...args].join(" ") + (stdin ? `\n${stdin}` : "");
  return (
    (!argument || someMatch(argument, args)) &&
    (!text || someMatch(text, [whole()])) &&
    (!sql || someMatch(sql, sqlStatements(act.command)))
  );
}

function namesAny(patterns: readonly string[], names: readonly (string | undefined)[]): boolean {
  return names.some((name) => name !== undefined && patterns.some((pattern) => matchesWildcard(pattern, name)));
}

function branchFits(patterns: readonly string[], act: Act, { branch, root }: Situation): boolean {
  const git = act.kind !== "file" && act.command ? readGit(act.command) : undefined;
  const current = act.branch ?? branch(git?.folder ?? root);
  if (git?.subcommand !== "push") return namesAny(patterns, [current]);
  const pushesEveryBranch = git.words.some(({ text }) => ["--all", "--branches", "--mirror"].includes(text));
  const pushed = pushTargets(git.words, current).map((target) => target.branch);
  return pushesEveryBranch || namesAny(patterns, pushed);
}

function scopeFits({ actor, worktree, folder, branch }: Test, act: Act, situation: Situation): boolean {
  const place = () =>
    act.kind === "file" ? act.path : (pathWithin(situation.root, act.command?.cwd ?? situation.root) ?? "");
  return (
    (!actor || actor === situation.actor) &&
    (!worktree || namesAny(worktree, situation.worktree)) &&
    (!folder || matchesPath(folder, place())) &&
    (!branch || branchFits(branch, act, situation))
  );
}

/** A cheap first look. Whatever `matchesRule` accepts, this does. */
export function mayMatchRule({ when }: Rule, act: Act): boolean {
  return outlineFits(when, act);
}

/** The one matcher, for packs, team rules and instincts. Whether a `require` has been met is for the caller to say. */
export function matchesRule({ when, unless }: Rule, act: Act, situation: Situation): boolean {
  const fits = (test: Test) => outlineFits(test, act) && patternsFit(test, act) && scopeFits(test, act, situation);
  const pretends = () => act.kind !== "file" && act.command && onlyPretends(act.command.args);
  return fits(when) && !pretends() && !unless.some(fits);
}
