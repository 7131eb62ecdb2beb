import type { Instinct } from "../../features/rules/instincts/instinct.ts";
import { forceOf, isInForce } from "../../features/rules/instincts/life-cycle.ts";
import { DAY } from "../../model/time.ts";
import { RECENT_DAYS, shareOf } from "./activity.ts";

/** An instinct that is younger counts with the confidence that it started from. */
function confidenceAt(at: number, { evidence, confidence }: Instinct): number {
  return (evidence.findLast((event) => Date.parse(event.at) <= at) ?? evidence[0])?.confidence ?? confidence;
}

export function instinctFigures(instincts: readonly Instinct[], now: number) {
  const count = (test: (instinct: Instinct) => unknown) => instincts.filter(test).length;
  const inForce = instincts.filter(isInForce);
  const mean = (value: (instinct: Instinct) => number) =>
    shareOf(
      inForce.reduce((sum, instinct) => sum + value(instinct), 0),
      inForce.length,
    );
  const everActive = count((instinct) => instinct.was_active || isInForce(instinct) || instinct.promoted_to_skill);
  const promoted = count(({ status }) => status === "promoted");
  const reverted = count(({ status, promoted_to_skill }) => promoted_to_skill && status !== "promoted");
  return {
    active: count(({ status }) => status === "active"),
    enforced: inForce.filter((instinct) => ["stops", "asks"].includes(forceOf(instinct))).length,
    candidates: count(({ status }) => status === "candidate"),
    promoted,
    deprecated: count(({ status }) => status === "deprecated"),
    archived: count(({ status }) => status === "pruned"),
    promotionRate: shareOf(promoted + reverted, everActive),
    reversionRate: shareOf(reverted, promoted + reverted),
    confidence: mean(({ confidence }) => confidence),
    /** Over the same instincts then and now, so that learning a new one does not read as a decline. */
    confidenceChange: mean((instinct) => instinct.confidence - confidenceAt(now - RECENT_DAYS * DAY, instinct)),
  };
}
