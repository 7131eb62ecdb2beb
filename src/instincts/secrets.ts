import type { Instinct } from "../model/instinct.ts";
import { REDACTED, redactRecord } from "../store/redact.ts";

type Checked = Pick<Instinct, "check" | "replacement" | "whole" | "enforced">;

/** A check that named a secret goes too: as a pattern, the mark in its place would match nearly anything. The words stay. */
export function withoutSecrets<T extends Checked>(record: T): T {
  const clean = redactRecord(record);
  const { check, replacement } = clean;
  // In a pattern its last bracket may be escaped.
  if (!JSON.stringify([check?.when, check?.unless, replacement]).includes(REDACTED.slice(0, -1))) return clean;
  return { ...clean, check: undefined, replacement: undefined, whole: false, enforced: undefined };
}
