import type { Entry } from "../../../model/journal.ts";
import { MINUTE } from "../../../model/time.ts";
import { tasksOf } from "../../../shell/tasks.ts";
import { isIn } from "../../../shell/word-list.ts";
import { fingerprint } from "../../../text/plain.ts";
import { type Action, actionsOf, commandLine, purposeOf } from "./actions.ts";
import { changesSource, errorWords, type Observation, type Result, sameError } from "./observation.ts";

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
function covers(later: Action, earlier: Action): boolean {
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
function isWeakened(passed: Action, failed: Action): boolean {
  return addedVariables(passed, failed).some((name) => CHECKS_LESS.test(name));
}

/** What is different about a passing run that is another form of a failed one, in words that are the same in any session. */
function changeOfForm(passed: Action, failed: Action, error: string): string | undefined {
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

/** A run that failed, with the commands that have followed it. */
interface Failure {
  result: Result;
  error: string;
  since: Result[];
}

/** Beyond these, the user may well have fixed it by hand, or nobody can say which step did. */
const LONGEST_WAIT = 30 * MINUTE;
const MOST_COMMANDS = 20;
const MOST_STEPS = 3;
const MOST_OPEN = 5;

/** A build is a remedy only where its output was what was missing. */
const LACKS_OUTPUT =
  /cannot find|can't resolve|could not resolve|failed to resolve|no such file|not found|ENOENT|no exported member|does not exist|not built/i;

/** In `build && test`, it is the tests that have to pass. */
function runsOf(result: Result): Action[] {
  return actionsOf(result).filter(({ run }) => run === result.run);
}

/** The steps between a failure and the pass that can have fixed it. Undefined when one of them must not be repeated. */
function remedies({ result, error, since }: Failure, passed: Action, sameLine: Action[]): Action[] | undefined {
  const tried = actionsOf(result).map(({ text }) => text);
  const done = [...since.filter(({ outcome }) => outcome !== "failure").flatMap(actionsOf), ...sameLine].filter(
    ({ text }) => !tried.includes(text),
  );
  const having = (purpose: string) => done.filter((action) => purposeOf(action) === purpose);
  if (having("discards").length) return undefined;
  const builds = passed.run !== "build" && LACKS_OUTPUT.test(error) ? done.filter(({ run }) => run === "build") : [];
  const steps = [having("prepares"), builds.slice(-1), having("task")].find(({ length }) => length) ?? [];
  const distinct = [...new Map(steps.map((step) => [commandLine([step]), step])).values()];
  return distinct.length <= MOST_STEPS ? distinct : undefined;
}

function fixIn(failure: Failure, result: Result, actions: Action[]): Observation | undefined {
  const { error } = failure;
  const failedRuns = runsOf(failure.result);
  for (const [index, passed] of actions.entries()) {
    for (const failed of passed.run ? failedRuns : []) {
      // A line may hold several runs, of which this one was unchanged.
      const isRepeat = failedRuns.some((other) => commandLine([other]) === commandLine([passed]));
      const form = isRepeat ? undefined : changeOfForm(passed, failed, error);
      if (!(form || covers(passed, failed)) || isWeakened(passed, failed)) continue;
      const steps = remedies(failure, passed, actions.slice(0, index));
      const lesson = steps && (form ? [...steps.filter((step) => purposeOf(step) === "prepares"), passed] : steps);
      if (!lesson?.length || !lesson.every((step) => step.repeatable && purposeOf(step) !== "discards")) continue;
      const command = commandLine(lesson);
      return {
        origin: "fix",
        key: fingerprint(`fix ${errorWords(error)} ${form ?? command}`),
        observation: `\`${commandLine([failed])}\` fails with: ${error}`,
        behavior: form ? `Run it as \`${command}\`.` : `Run \`${command}\`, then try again.`,
        trigger: { error },
        command,
        at: result.at,
      };
    }
  }
  return undefined;
}

function failAgain(open: Failure[], result: Result, error: string): Failure[] {
  // What was tried before the same error came back did not help.
  const others = open.filter((failure) => failure.result.digest !== result.digest && !sameError(failure.error, error));
  return [...others, { result, error, since: [] }].slice(-MOST_OPEN);
}

/** Runs that failed and then passed with no change to the source, because of what was done in between. */
export function findFixes(history: readonly Entry[], from: number): Observation[] {
  const found: Observation[] = [];
  let open: Failure[] = [];
  for (const [index, entry] of history.entries()) {
    if (changesSource(entry)) open = [];
    else if (entry.type === "result" && entry.command && entry.outcome !== "cancelled") {
      open = open.filter(({ result, since }) => entry.at - result.at < LONGEST_WAIT && since.length < MOST_COMMANDS);
      if (entry.run && entry.outcome === "success" && open.length) {
        const actions = actionsOf(entry);
        open = open.filter((failure) => {
          const fix = fixIn(failure, entry, actions);
          if (fix && index >= from) found.push(fix);
          return !fix && !runsOf(failure.result).some((failed) => actions.some((run) => covers(run, failed)));
        });
      }
      for (const { since } of open) since.push(entry);
      if (entry.run && entry.outcome === "failure" && entry.error) open = failAgain(open, entry, entry.error);
    }
  }
  return found;
}
