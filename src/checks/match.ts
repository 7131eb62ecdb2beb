import { steadyMs, withinTime } from "../model/time.ts";
import { onlyPretends } from "../shell/options.ts";
import type { Act, Key, Situation, Values } from "./kind.ts";
import { KEYS, KINDS, keyIn, type Rule, type Test } from "./rule.ts";

const LIMIT_PER_RULE_MS = 100;
const LIMIT_IN_ALL_MS = 1000;

type Value = Values[keyof Values];

/** These run a regular expression that a user wrote, which can take any time. */
const isPattern = (type: keyof Values) => type === "pattern" || type === "argumentPattern" || type === "globs";

function hasPatterns(test: Test): boolean {
  return Object.keys(test).some((name) => isPattern(KEYS[name as keyof Test].type));
}

/** A key of another kind than the act's never holds. */
function everyKey(test: Test, act: Act, holds: (key: Key<keyof Values, Act>, value: Value) => boolean): boolean {
  return Object.entries(test).every(([name, value]) => {
    const key = keyIn(KINDS[act.kind], name);
    return value === undefined || (key !== undefined && holds(key, value));
  });
}

/** A cheap first look, which accepts whatever the full one does. */
function mayFit(test: Test, act: Act, situation: Situation): boolean {
  return everyKey(test, act, ({ type, matches, mayMatch }, value) =>
    isPattern(type) ? (mayMatch?.(value, act) ?? true) : matches(value, act, situation),
  );
}

/** The one matcher, for packs, team rules and instincts. Whether a `require` has been met is for the caller to say. */
export function matchesRule({ when, unless }: Rule, act: Act, situation: Situation): boolean {
  const fits = (test: Test) => everyKey(test, act, ({ matches }, value) => matches(value, act, situation));
  const pretends = () => act.kind !== "file" && act.command && onlyPretends(act.command.args);
  return fits(when) && !pretends() && !unless.some(fits);
}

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
    const acts = isLarge || left <= 0 ? all : all.filter((act) => mayFit(rule.when, act, situation));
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
