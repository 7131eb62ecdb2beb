import picomatch from "picomatch/posix.js";
import type { Entry } from "../../../model/journal.ts";
import { onlyLooks } from "../../../shell/file-use.ts";
import { oneLine } from "../../../text/plain.ts";
import { type Action, actionsInLine, actionsOf } from "./actions.ts";
import { sameForm } from "./fixes.ts";
import { changesSource, isFinished, type Result, sameError, type Trigger } from "./observation.ts";
import { followUpsIn } from "./observe.ts";

export interface Hint {
  id: string;
  trigger: Trigger;
  command: string;
}

/** How one application of a hint went. */
export interface HintOutcome {
  id: string;
  worked: boolean;
  at: number;
  detail: string;
}

/** Is shown the session's entries in order, and speaks when one of them settles an application. */
type Judge = (entry: Entry) => Pick<HintOutcome, "worked" | "detail"> | undefined;

const shown = ({ command = "" }: Result) => `\`${oneLine(command, 80)}\``;

function judgeFix(error: string, command: string): Judge {
  const steps = actionsInLine(command).filter(({ core }) => !onlyLooks(core));
  let failed: Result | undefined;
  let missing: Action[] = [];
  return (entry) => {
    if (changesSource(entry)) failed = undefined;
    if (entry.type !== "result" || !entry.command || entry.outcome === "cancelled") return undefined;
    const cameBack = entry.outcome === "failure" && entry.error && sameError(error, entry.error);
    if (failed && missing.length && (entry.run || entry.outcome !== "failure")) {
      const done = actionsOf(entry);
      // A fix that is a form of the run holds only for the run that has that form.
      const left = missing.filter((step) => !done.some((action) => sameForm(action, step)));
      if (isFinished(entry) || !steps.at(-1)?.run) missing = left;
    }
    const isSettled = failed && !missing.length && entry.run === failed.run;
    if (isSettled && (cameBack || entry.outcome === "success")) {
      failed = undefined;
      return { worked: !cameBack, detail: `${shown(entry)} ${cameBack ? "still failed" : "passed"} with the fix` };
    }
    if (isSettled && entry.outcome === "failure") failed = undefined;
    if (cameBack && entry.run && steps.length) [failed, missing] = [entry, steps];
    return undefined;
  };
}

function judgePattern(glob: string, command: string): Judge {
  const matches = picomatch(glob, { dot: true });
  let edited: string[] = [];
  let isDue = false;
  return (entry) => {
    if (entry.type === "prompt" || entry.type === "start") [edited, isDue] = [[], false];
    if (entry.type !== "result") return undefined;
    if (entry.edited) edited = [...edited, ...entry.edited].slice(-50);
    isDue ||= Boolean(entry.edited?.some((path) => matches(path)));
    if (!isDue || !isFinished(entry) || !followUpsIn(entry, edited).includes(command)) return undefined;
    isDue = false;
    const worked = entry.outcome === "success";
    // In a longer line, the failure may be another command's.
    if (!worked && actionsOf(entry).filter(({ core }) => !onlyLooks(core)).length > 1) return undefined;
    return { worked, detail: `${shown(entry)} ${worked ? "followed" : "failed after"} an edit to ${glob}` };
  };
}

/** The applications of hints that were settled at or after index `from`: at most one for each hint in a turn, and none without evidence. */
export function judgeHints(history: readonly Entry[], from: number, hints: readonly Hint[]): HintOutcome[] {
  return hints.flatMap(({ id, trigger, command }) => {
    const judge = "error" in trigger ? judgeFix(trigger.error, command) : judgePattern(trigger.edited, command);
    let isCounted = false;
    return history.flatMap((entry, index) => {
      if (entry.type === "prompt") isCounted = false;
      const verdict = judge(entry);
      if (!verdict || isCounted) return [];
      isCounted = true;
      return index >= from ? { id, at: entry.at, ...verdict } : [];
    });
  });
}
