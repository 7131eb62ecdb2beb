import { SourceMap } from "node:module";
import { lazyBy } from "../model/lazy.ts";
import { messageOf, quietly } from "../model/problem.ts";
import { excerpt } from "../text/redact.ts";
import { readRange } from "./files.ts";
import { prepareState } from "./format.ts";
import { appendLines, readLines } from "./journal.ts";
import { below } from "./paths.ts";
import type { Project } from "./project.ts";
import { RUNTIME_ROOT, VERSION } from "./runtime.ts";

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
  /** The hook or feature that failed. "payload" marks input that did not match its schema. */
  where: string;
  message: string;
  /** Places in the source, innermost first, and the version that they belong to. */
  stack?: string[];
  version?: string;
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

/** An error's stack as lines of the source, such as "src/store/files.ts:31", by the map beside each bundle. */
export function sourceLines(error: unknown): string[] {
  const frames =
    error instanceof Error ? (error.stack?.match(/(?<=^ +at (?:.* \()?(?:async )?)[\w-]+\.js:\d+:\d+/gm) ?? []) : [];
  const mapOf = lazyBy((bundle) => {
    const text = readRange(below(RUNTIME_ROOT, "dist", "lib", `${bundle}.map`), 0).toString();
    return text ? new SourceMap(JSON.parse(text)) : undefined;
  });
  return frames.map((frame) => {
    const [bundle = "", line, column] = frame.split(":");
    const entry = mapOf(bundle)?.findEntry(Number(line) - 1, Number(column) - 1);
    return entry && "originalSource" in entry ? `${entry.originalSource}:${entry.originalLine + 1}` : frame;
  });
}

/** Never throws: it is what the failure paths call. */
export function logError(project: Project, where: string, error: unknown): void {
  project.hasFailed = true;
  try {
    prepareState(project);
    const record: ErrorRecord = { at: new Date().toISOString(), where, message: excerpt(messageOf(error), 500) };
    const stack = quietly(() => sourceLines(error));
    if (stack?.length) Object.assign(record, { stack, version: VERSION });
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
