import { tasksOf } from "../../../shell/tasks.ts";
import { isIn } from "../../../shell/word-list.ts";
import type { Action } from "./actions.ts";

/** Flags that change how a run is carried out. Any other could pass by checking less. */
const CHANGES_HOW =
  /^--?(?:runInBand|maxWorkers|workers|no-file-parallelism|pool|test-threads|no-cache|tags|features|all-features|config|configuration|project|env|environment|settings|import-mode|rootdir|offline|mod|buildvcs|experimental-[\w-]+|no-daemon|no-watchman|watchman|[pc]$|D(?!skip|test|maven\.test)\w)/;
/** Flags that change only what is printed, or how soon it stops. */
const REPORTING =
  /^(?:-[vqsx]+|--?(?:verbose|quiet|silent|count|(?:no-)?colou?r|reporter|tb|no-coverage|nocapture|bail|run$|noEmit|pretty))/;
const SAYS_NO_MORE = "run -- . ./...";
const PRINTS_MORE = /DEBUG|VERBOSE|TRACE|COLOR|(?:^|_)LOG(?:_|$|LEVEL)/i;
const CHECKS_LESS = /SKIP|IGNORE|UPDATE|SNAP|BLESS|GOLDEN|SEED|INSECURE|REJECT_UNAUTH/i;
const NO_REMEDY_WRAPPERS = "timeout gtimeout time env nice stdbuf command";

/** The command did not get as far as looking at the code. */
const CANNOT_START =
  /command not found|: not found|not recognized as|(?:unrecognized|unknown|no such) (?:sub)?command|Missing script|(?:Command|Script) .*not found|No rule to make|No module named '?(?:pytest|mypy|ruff)\b|does not contain recipe|no task .* found/i;
/** The tests ran, so the way in which they were started is hardly to blame. */
const MAY_BE_FLAKY = /assert|expect|timed? ?out|deadline/i;
const WRONG_FOLDER = /package\.json|go\.mod|main module|Cargo\.toml|Gemfile|no POM|no makefile|no configuration file/i;

/** The arguments that decide what is checked. */
function selection({ core }: Action): string[] {
  return core.args.filter((arg) => !isIn(SAYS_NO_MORE, arg) && !REPORTING.test(arg));
}

/** Whether a run checks at least what another did, by the same means. */
export function covers(later: Action, earlier: Action): boolean {
  const [now, before] = [selection(later), selection(earlier)];
  const flags = before.filter((arg) => arg.startsWith("-") && !isIn("-run -k -t -g --grep --filter", arg));
  return (
    later.core.program === earlier.core.program &&
    later.run === earlier.run &&
    later.folder === earlier.folder &&
    now.every((arg) => before.includes(arg)) &&
    flags.every((flag) => now.includes(flag))
  );
}

function addedVariables(passed: Action, failed: Action): string[] {
  const [now, before] = [passed, failed].map(({ chain }) => Object.assign({}, ...chain.map(({ env }) => env)));
  return Object.keys(now).filter((name) => now[name] !== before[name]);
}

/** The programs up to the runner, as they were spelled. */
function launcher({ chain, core }: Action): string {
  return chain
    .slice(0, chain.indexOf(core) + 1)
    .flatMap(({ program, path }) => (isIn(NO_REMEDY_WRAPPERS, program) ? [] : path))
    .join(" ");
}

function addedFlags(passed: Action, failed: Action): string[] {
  const [now, before] = [selection(passed), selection(failed)];
  const added = now.filter((arg) => !before.includes(arg));
  const changesHow = (arg: string, index: number) =>
    CHANGES_HOW.test(arg) || (!arg.startsWith("-") && /^-[^=]+$/.test(added[index - 1] ?? ""));
  // Cargo's -p picks a package, and the others' sets parallelism or a project file.
  const narrows = passed.core.program === "cargo" && added.includes("-p");
  const isSameRun = passed.core.program === failed.core.program && passed.folder === failed.folder;
  return isSameRun && !narrows && before.every((arg) => now.includes(arg)) && added.every(changesHow) ? added : [];
}

/** Whether a run was made with something that could pass by checking less. */
export function isWeakened(passed: Action, failed: Action): boolean {
  return addedVariables(passed, failed).some((name) => CHECKS_LESS.test(name));
}

/** What is different about a passing run that is another form of a failed one, in words that are the same in any session. */
export function changeOfForm(passed: Action, failed: Action, error: string): string | undefined {
  if (passed.run !== failed.run) return undefined;
  const variables = addedVariables(passed, failed).filter((name) => !PRINTS_MORE.test(name));
  if (covers(passed, failed)) {
    if (variables.length) return variables.sort().join(" ");
    return launcher(passed) === launcher(failed) || MAY_BE_FLAKY.test(error) ? undefined : launcher(passed);
  }
  const flags = addedFlags(passed, failed);
  if (flags.length) return flags.join(" ");
  if (passed.folder !== failed.folder)
    return CANNOT_START.test(error) || WRONG_FOLDER.test(error) ? `in ${passed.folder}` : undefined;
  return CANNOT_START.test(error) ? `${launcher(passed)} ${selection(passed)[0] ?? ""}` : undefined;
}

/** Whether a command applies a known fix. A run may check other files than it did when the fix was learned. */
export function sameForm(done: Action, fix: Action): boolean {
  if (done.folder !== fix.folder || done.run !== fix.run || `${tasksOf(done.core)}` !== `${tasksOf(fix.core)}`)
    return false;
  if (!fix.run) return done.core.program === fix.core.program && selection(done).join() === selection(fix).join();
  const flags = fix.core.args.filter((arg) => CHANGES_HOW.test(arg));
  return (
    launcher(done) === launcher(fix) &&
    !addedVariables(fix, done).length &&
    flags.every((flag) => done.core.args.includes(flag))
  );
}
