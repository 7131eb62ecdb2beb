import { posix } from "node:path";
import { isKnown, type SimpleCommand, type Word } from "../../../model/command.ts";
import { onlyLooks } from "../../../shell/file-use.ts";
import { readGit } from "../../../shell/git.ts";
import { plainArguments } from "../../../shell/options.ts";
import { quote } from "../../../shell/phrase.ts";
import { mainStep, type Step, stepsOf } from "../../../shell/steps.ts";
import { scriptOf, tasksOf, wordsOfName } from "../../../shell/tasks.ts";
import { isGenerated, reformats } from "../../../shell/touched-files.ts";
import { isIn } from "../../../shell/word-list.ts";
import { REDACTED } from "../../../text/redact.ts";
import type { Result } from "./observation.ts";

/** A step of a recorded command, in a form that can be told to the agent again. */
export interface Action extends Step {
  /** Without the pipes and redirections that it had that time. */
  text: string;
  /** From the project's root, which is "". */
  folder: string;
  /** False when the record lacks part of it, or it ran outside the project. */
  repeatable: boolean;
}

/** Stands on both sides of a variable's name, so that it is written back as a variable and not as its value. */
const MARK = "\uE001";
/** Deep enough for any `cd ..`. Only the steps' folders relative to each other are used. */
const SOMEWHERE = "/a/b/c/d/e/f";
const NEEDS_QUOTES = /[^\p{L}\d\uE001_@%+=:,./*?[\]-]/gu;

function withVariables(text: string): string {
  return text.replace(/\uE001(\w+)\uE001(?=(\w)?)/g, (_, name, next) => (next ? `\${${name}}` : `$${name}`));
}

function quoted({ text, glob }: Word): string {
  const escaped = text.replace(NEEDS_QUOTES, "\\$&");
  if (glob || (text && escaped === text && !/[*?[]/.test(text))) return withVariables(escaped);
  return text.includes(MARK) ? `"${withVariables(text.replace(/["$`\\]/g, "\\$&"))}"` : quote(text);
}

export function spelled({ env, path, words, cwd }: SimpleCommand): string {
  const spell = ({ text, glob }: Word) =>
    quoted({ glob, text: cwd.startsWith(SOMEWHERE) ? text.replaceAll(cwd, `${MARK}PWD${MARK}`) : text });
  const assignments = Object.entries(env).map(([name, text]) => `${name}=${spell({ text })}`);
  return [...assignments, ...[{ text: path }, ...words].map(spell)].join(" ");
}

/** `locate` gives the folder from which the steps' own are measured, and where in the project that is. */
function readActions(command: string, locate: (steps: Step[]) => [cwd: string, folder: string]): Action[] {
  const names = ["HOME", ...(command.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? [])];
  const env = Object.fromEntries(names.map((name) => [name, MARK + name + MARK]));
  const steps = stepsOf(command, { cwd: SOMEWHERE, env });
  const [main, recorded] = locate(steps);
  return steps.map((step, index) => {
    const text = spelled(step.outer);
    const folder = posix.join(recorded, posix.relative(main, step.outer.cwd)).replace(/^\.$/, "");
    const isWhole =
      !command.endsWith("…") && isKnown(text + folder) && !text.includes("\n") && !text.includes(REDACTED);
    const isOwn = !/^(?:\/|\.\.|\w:)/.test(folder) && !text.includes(SOMEWHERE);
    // One of several commands in `sh -c` cannot be told without the others.
    const isAlone = !step.outer.wrappers.length && !steps[index + 1]?.outer.wrappers.length;
    const needsInput = step.outer.stdin !== undefined || step.outer.pipedFrom;
    return { text, folder, repeatable: isWhole && isOwn && isAlone && !needsInput, ...step };
  });
}

export function actionsOf({ command = "", folder = "" }: Result): Action[] {
  return readActions(command, (steps) => [mainStep(steps)?.outer.cwd ?? SOMEWHERE, folder]);
}

/** The reverse of `commandLine`. */
export function actionsInLine(command: string): Action[] {
  return readActions(command, () => [SOMEWHERE, ""]);
}

/** One command line, to be run from the project's root. */
export function commandLine(actions: readonly Pick<Action, "text" | "folder">[]): string {
  return actions
    .flatMap(({ text, folder }, index) => {
      const way = posix.relative(`/${actions[index - 1]?.folder ?? ""}`, `/${folder}`);
      return way ? [`cd ${quoted({ text: way })}`, text] : text;
    })
    .join(" && ");
}

/**
 * - `prepares`: installs, generates, migrates, starts a service, clears a cache or sets up the shell.
 * - `formats`: rewrites sources in the project's style.
 * - `task`: any other of the project's own tasks and scripts.
 * - `discards`: could destroy work or data.
 */
type Purpose = "prepares" | "formats" | "task" | "discards" | "nothing";

const PREPARES =
  "install generate gen codegen typegen proto protoc sqlc mockgen mockery migrate migration makemigrations prepare setup bootstrap configure";
/** In a toolchain or a task's name. Of any other program, these words could mean anything. */
const MAY_PREPARE =
  "i ci add sync restore download fetch tidy vendor deps rebuild trust allow up upgrade autoload clean";
const TOOLCHAINS =
  "npm pnpm yarn bun pip pip3 uv poetry pipenv pdm go cargo rustup dotnet bundle composer mix mise direnv alembic docker docker-compose";
export const SETS_UP_SHELL = "export unset source . nvm fnm ulimit";
const SERVICE_MANAGERS = "docker podman docker-compose brew systemctl service supabase colima pg_ctl";
const DISCARDS =
  "reset drop dropdb destroy delete remove rm uninstall prune purge wipe nuke flush flushall flushdb truncate fresh refresh rollback " +
  "down kill pkill killall";
const FORCES = "--force --force-reset --accept-data-loss --hard --volumes --delete --renew-anon-volumes";
/** They keep running, or act on the world outside. */
const NEVER_A_FOLLOW_UP = "dev start serve watch preview deploy publish release push ship";
/** Their operands are code, data or files, and say nothing of their purpose. */
const OPAQUE =
  "python python3 node ruby perl php sh bash zsh curl wget psql mysql sqlite3 open echo cat sed cp mv mkdir touch tar";

/** The names of the program, its subcommands and tasks, as words. */
function namingWords({ core }: Action): string[] {
  const script = scriptOf(core);
  if (!script && isIn(OPAQUE, core.program)) return [];
  const names = script
    ? [posix.basename(script), ...plainArguments(core.args).slice(0, 2)]
    : [core.program, ...plainArguments(core.args, "-f -p -C --filter --file --prefix --cwd").slice(0, 3)];
  return names.filter((name) => !/[/ ]/.test(name)).flatMap(wordsOfName);
}

function clearsCache({ core, folder }: Action): boolean {
  const paths = plainArguments(core.args).map((path) => (/^[\w.]/.test(path) ? posix.join(folder, path) : ".."));
  return (
    paths.length > 0 && paths.every((path) => isGenerated(path) && !/^\.\.|(?:^|\/)(?:\.git|tmp)(?:\/|$)/.test(path))
  );
}

function prepares({ program, args }: SimpleCommand, has: (words: string) => boolean): boolean {
  if (program === "chmod") return /^[ua]?\+x$/.test(args[0] ?? "");
  if (isIn(SERVICE_MANAGERS, program) && has("start restart")) return true;
  return isIn(SETS_UP_SHELL, program) || (isIn("yarn bundle", program) && !args.length) || has(PREPARES);
}

export function purposeOf(action: Action): Purpose {
  const { core, chain } = action;
  const isForced = core.args.some((arg) => isIn(FORCES, arg));
  if (onlyLooks(core) || core.program === "gh") return "nothing";
  if (core.program === "git") {
    const git = readGit(core);
    const [subcommand, verb] = [git?.subcommand, git?.options.operands[0]?.text];
    const fetches = isIn("submodule lfs", subcommand) && isIn("update init pull", verb);
    return fetches && !isForced && !core.args.includes("-f") ? "prepares" : "nothing";
  }
  if (core.program === "rm") return chain.length === 1 && clearsCache(action) ? "prepares" : "discards";
  const words = namingWords(action);
  const has = (list: string) => words.some((word) => isIn(list, word));
  if (isForced || has(DISCARDS) || chain.some(({ program }) => isIn("sudo doas", program))) return "discards";
  if (reformats(core)) return "formats";
  if (action.run || (core.program === "go" && core.args[0] === "run")) return "nothing";
  const script = scriptOf(core);
  const isTask = Boolean(tasksOf(core)?.length || (script && !/(?:^|\/)(?:src|cmd|apps?|packages)\//.test(script)));
  if (prepares(core, has) || (has(MAY_PREPARE) && (isTask || isIn(TOOLCHAINS, core.program)))) return "prepares";
  return isTask && !has(NEVER_A_FOLLOW_UP) ? "task" : "nothing";
}
