import { hostTitle } from "../../hosts/index.ts";
import { ago } from "../../model/time.ts";
import { type Period, RECENT_DAYS, shareOf } from "./activity.ts";
import type { Status } from "./status.ts";

export const RECENTLY = `in ${RECENT_DAYS} days`;

export function figure(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(value: number, noun: string, many = `${noun}s`): string {
  return `${figure(value)} ${value === 1 ? noun : many}`;
}

function percent(share: number | null): string {
  return share === null ? "-" : `${Math.round(share * 100)}%`;
}

export function heardFrom({ heard, at }: Status): string | undefined {
  return heard?.map((last) => `${hostTitle(last.host)} ${ago(last.at, at)}`).join(", ");
}

export function correctionRate({ corrections, prompts }: Period): string {
  return percent(shareOf(corrections, prompts));
}

export function msPerHook({ ms, hooks }: Period): string {
  return hooks ? `${figure(ms / hooks)} ms` : "-";
}

export function confidenceTrend({ confidence, confidenceChange }: NonNullable<Status["instincts"]>): string {
  if (confidence === null || confidenceChange === null) return "";
  const size = Math.abs(confidenceChange).toFixed(2);
  const change = Number(size) ? `${confidenceChange > 0 ? "up" : "down"} ${size}` : "unchanged";
  return `mean confidence ${confidence.toFixed(2)}, ${change} ${RECENTLY}`;
}

export function promotionRates({ promotionRate, reversionRate }: NonNullable<Status["instincts"]>): string {
  if (promotionRate === null) return "";
  const reverted = reversionRate === null ? "" : `, ${percent(reversionRate)} reverted (under 5%)`;
  return `${percent(promotionRate)} promoted (healthy: 10-20%)${reverted}`;
}

export function suggestionCounts({ presented, accepted, dismissed, used }: NonNullable<Status["suggestions"]>): string {
  return `${presented} presented, ${accepted} accepted, ${dismissed} dismissed, ${used} really used`;
}

export function suggestionRates({ rates }: NonNullable<Status["suggestions"]>): string {
  if (rates.accepted === null) return "";
  const used = rates.used === null ? "" : `, ${percent(rates.used)} used`;
  return `${percent(rates.accepted)} accepted (healthy: over 60%), ${percent(rates.dismissed)} dismissed${used}`;
}
