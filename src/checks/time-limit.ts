import { steadyMs, withinTime } from "../model/time.ts";
import { matchesRule, mayMatchRule } from "./match.ts";
import type { Act, Rule, Situation, Test } from "./rule.ts";

const LIMIT_PER_RULE_MS = 100;
const LIMIT_IN_ALL_MS = 1000;

const hasPatterns = (test: Test) =>
  Boolean(test.argument ?? test.text ?? test.sql ?? test.contains ?? test.paths ?? test.folder);

export interface Matches {
  matched: { rule: Rule; act: Act }[];
  /** Rules that were given up on. */
  tooSlow: Rule[];
}

/** For rules that users wrote: the first act that each matches. A slow pattern costs its own rule and no other. */
export function matchUnderTimeLimit(
  candidates: ReadonlyMap<Rule, readonly Act[]>,
  situation: Situation,
  isLarge = false,
): Matches {
  const result: Matches = { matched: [], tooSlow: [] };
  const deadline = steadyMs() + LIMIT_IN_ALL_MS;
  for (const [rule, all] of candidates) {
    const left = deadline - steadyMs();
    const acts = isLarge || left <= 0 ? all : all.filter((act) => mayMatchRule(rule, act));
    if (!acts.length) continue;
    const find = () => acts.find((act) => matchesRule(rule, act, situation));
    const isPatterned = [rule.when, ...rule.unless].some(hasPatterns);
    const limit = isPatterned ? Math.min(left, LIMIT_PER_RULE_MS) : left;
    const found = isPatterned || isLarge || left <= 0 ? withinTime(limit, find) : { value: find() };
    if (!found) result.tooSlow.push(rule);
    else if (found.value) result.matched.push({ rule, act: found.value });
  }
  return result;
}
