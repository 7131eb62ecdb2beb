import type { Host } from "../model/event.ts";
import { dayOf } from "../model/time.ts";
import type { AuditRecord } from "../store/logs.ts";
import { redact } from "../store/redact.ts";
import { daysAgo, RECENT_DAYS } from "./activity.ts";
import type { Sources } from "./sources.ts";

export interface Stop {
  at: string;
  verdict: "ask" | "deny";
  subject: string;
  reason: string;
  rules: string[];
  host?: Host;
  session?: string;
}

function isStop(record: AuditRecord): record is AuditRecord & Stop {
  const { type, verdict, subject, at } = record;
  const isWhole = typeof subject === "string" && Array.isArray(record.rules) && !Number.isNaN(Date.parse(at));
  return type === "verdict" && (verdict === "ask" || verdict === "deny") && isWhole;
}

/** Newest first, and without the allow codes, which may still be good. */
export function stopsOf({ audit }: Sources): Stop[] {
  return audit()
    .filter(isStop)
    .map(({ at, verdict, subject, reason, rules, host, session }) => ({
      at,
      verdict,
      subject: redact(subject),
      reason: reason && redact(reason),
      rules,
      host,
      session,
    }))
    .reverse();
}

export function stopFigures(sources: Sources, stops: readonly Stop[]) {
  const from = Date.parse(`${daysAgo(sources.now, RECENT_DAYS - 1)}T00:00`);
  const recent = stops.filter(({ at }) => Date.parse(at) >= from);
  const learned = new Set(sources.instincts().map(({ id }) => id));
  const today = dayOf(sources.now);
  return {
    total: stops.length,
    recent: recent.length,
    byInstincts: recent.filter(({ rules }) => rules.some((rule) => learned.has(rule))).length,
    today: recent.filter(({ at }) => dayOf(at) === today).length,
    last: stops[0] ?? null,
  };
}
