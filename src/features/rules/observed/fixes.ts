import type { Entry } from "../../../model/journal.ts";
import { MINUTE } from "../../../model/time.ts";
import { fingerprint } from "../../../text/plain.ts";
import { type Action, actionsOf, commandLine } from "./actions.ts";
import { changesSource, errorWords, type Observation, type Result, sameError } from "./observation.ts";
import { purposeOf } from "./purpose.ts";
import { changeOfForm, covers, isWeakened } from "./run-forms.ts";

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
      const isSame = covers(passed, failed);
      // A line may hold several runs, of which this one was unchanged.
      const isRepeat = failedRuns.some((other) => commandLine([other]) === commandLine([passed]));
      const form = isRepeat ? undefined : changeOfForm(passed, failed, error);
      const steps =
        (isSame || form) && !isWeakened(passed, failed)
          ? remedies(failure, passed, actions.slice(0, index))
          : undefined;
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
