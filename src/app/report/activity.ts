import type { Instinct } from "../../features/rules/instincts/instinct.ts";
import { isObserved } from "../../features/rules/instincts/life-cycle.ts";
import { dayOf } from "../../model/time.ts";
import type { DayUsage } from "../../session/usage.ts";
import type { Sources } from "./sources.ts";

/** The span of every "recent" figure. */
export const RECENT_DAYS = 30;
const WEEKS = 12;

/** What happened from one day to another, both included. */
export interface Period extends DayUsage {
  from: string;
  to: string;
  /** Times that the user had to state a rule again. */
  repeats: number;
}

/** By the calendar, since not every day has 24 hours. */
export function daysAgo(now: number, days: number): string {
  const date = new Date(now);
  return dayOf(date.setDate(date.getDate() - days));
}

function repeatDays(instincts: readonly Instinct[]): string[] {
  return instincts
    .filter((instinct) => !isObserved(instinct))
    .flatMap(({ evidence }) => evidence.filter(({ kind }) => kind === "repeated").map(({ at }) => dayOf(at)));
}

/** The last 30 days, the 30 before them, and the last 12 weeks, each from its Monday. */
export function activityOf({ now, usage, instincts }: Sources, stops: readonly { at: string }[]) {
  const days = Object.entries(usage().days);
  const repeats = repeatDays(instincts());
  const stopDays = stops.map(({ at }) => dayOf(at));

  function period(firstDaysAgo: number, length: number): Period {
    const [from, to] = [daysAgo(now, firstDaysAgo), daysAgo(now, firstDaysAgo - length + 1)];
    const isInside = (day: string) => day >= from && day <= to;
    const inside = days.filter(([day]) => isInside(day));
    const sum = (key: keyof DayUsage) => inside.reduce((total, [, counts]) => total + counts[key], 0);
    return {
      from,
      to,
      sessions: sum("sessions"),
      prompts: sum("prompts"),
      corrections: sum("corrections"),
      repeats: repeats.filter(isInside).length,
      stops: stopDays.filter(isInside).length,
      hooks: sum("hooks"),
      ms: sum("ms"),
      tokens: sum("tokens"),
    };
  }

  const sinceMonday = (new Date(now).getDay() + 6) % 7;
  return {
    recent: period(RECENT_DAYS - 1, RECENT_DAYS),
    before: period(2 * RECENT_DAYS - 1, RECENT_DAYS),
    weeks: Array.from({ length: WEEKS }, (_, week) => period(sinceMonday + 7 * (WEEKS - 1 - week), 7)),
  };
}

export const shareOf = (some: number, all: number) => (all ? some / all : null);
