import { messageOf } from "../model/problem.ts";
import { excerpt } from "../text/redact.ts";
import { prepareState } from "./format.ts";
import { appendLines, readLines } from "./journal.ts";
import { below } from "./paths.ts";
import type { Project } from "./project.ts";

/** One line of audit.jsonl. Each `type` adds fields of its own. */
export interface AuditRecord {
  /** ISO 8601. */
  at: string;
  type: string;
  /** One line for `ingrained log`. */
  summary: string;
  session?: string;
  [detail: string]: unknown;
}

export interface ErrorRecord {
  at: string;
  /** The hook or engine that failed. "payload" marks input that did not match its schema. */
  where: string;
  message: string;
}

export function logFile({ personal }: Project, log: "audit" | "errors"): string {
  return below(personal, `${log}.jsonl`);
}

export function audit(
  project: Project,
  now: number,
  record: { type: string; summary: string; [detail: string]: unknown },
): void {
  prepareState(project);
  appendLines(logFile(project, "audit"), [{ at: new Date(now).toISOString(), ...record }]);
}

export function readAudit(project: Project): AuditRecord[] {
  return readLines<AuditRecord>(logFile(project, "audit")).records;
}

/** Never throws: it is what the failure paths call. */
export function logError(project: Project, where: string, error: unknown): void {
  project.hasFailed = true;
  try {
    prepareState(project);
    const record: ErrorRecord = { at: new Date().toISOString(), where, message: excerpt(messageOf(error), 500) };
    appendLines(logFile(project, "errors"), [record]);
  } catch {
    // There is nowhere left to report it. `doctor` tests the state folder itself.
  }
}

export function readErrors(project: Project): ErrorRecord[] {
  return readLines<ErrorRecord>(logFile(project, "errors")).records;
}

/** Runs work whose failure must not hold up the agent. */
export async function attempt<T>(project: Project, where: string, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    logError(project, where, error);
    return undefined;
  }
}
