import { runInThisContext } from "node:vm";
import { codeOf, FileProblem } from "./problem.ts";
import { SECOND, steadyMs } from "./time.ts";

const SLOT = "ingrainedTimedWork";
const MOST_TRIES = 3;

/** V8's own watchdog interrupts any code, even a regular expression. No `finally` runs then. Undefined when the time ran out. */
export function withinTime<T>(limitMs: number, work: () => T): { value: T } | undefined {
  if (limitMs <= 0) return undefined;
  Reflect.set(globalThis, SLOT, work);
  try {
    return { value: runInThisContext(`${SLOT}()`, { timeout: Math.ceil(limitMs) }) };
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

/** Limits each of many pieces of work, and all of them together. */
export function sharedTime(eachMs: number, totalMs: number) {
  const deadline = steadyMs() + totalMs;
  return <T>(work: () => T) => withinTime(Math.min(eachMs, deadline - steadyMs()), work);
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Gives each file of one kind a second, and all of them `totalSeconds`. A refusal is cached until the file changes, so
 * only the processor's time counts: a busy machine must not cost a sound file its place.
 */
export function timeForFiles(totalSeconds = 3) {
  const end = processorMs() + totalSeconds * SECOND;
  const lastChance = steadyMs() + MOST_TRIES * totalSeconds * SECOND;
  const isOver = () => processorMs() > end || steadyMs() > lastChance;
  return <T>(file: string, read: () => T): T => {
    if (isOver())
      throw new FileProblem({ file, message: `was not read: the files before it took the limit of ${totalSeconds} s` });
    const start = processorMs();
    for (let tries = 0; tries < MOST_TRIES && processorMs() - start < SECOND * 0.8; tries++) {
      const done = withinTime(SECOND, read);
      if (done) return done.value;
    }
    throw new FileProblem({ file, message: "takes longer to read than the limit of 1 s; shorten or simplify it" });
  };
}
