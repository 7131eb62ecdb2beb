import { replay } from "../../../checks/replay.ts";
import { lazy } from "../../../model/lazy.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { situationOf } from "../../guard/context.ts";
import { recentCalls } from "../team/past-calls.ts";
import { rulesOf } from "./compile.ts";
import type { Instinct } from "./instinct.ts";

const JOURNAL_BYTES = 200 * 1024;
/** In a few calls, the two that made the user speak up would be a large share. */
const FEWEST_CALLS = 30;
const FEWEST_STOPS = 5;

export function stopRateIn(workspace: Workspace): (instinct: Instinct) => number {
  const calls = lazy(() => recentCalls(workspace.project, JOURNAL_BYTES));
  return (instinct) => {
    const [rule] = rulesOf(instinct);
    const stops = rule ? replay(rule, calls(), situationOf(workspace)).length : 0;
    return stops < FEWEST_STOPS ? 0 : stops / Math.max(calls().length, FEWEST_CALLS);
  };
}
