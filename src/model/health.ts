import { describeProblem, messageOf, type Problem, UserError } from "./problem.ts";

/** One line of `doctor`. Only a `problem` changes the exit code. */
export interface Check {
  /** A host's name, "runtime" or "project". */
  area: string;
  /** Stable, for scripts. */
  name: string;
  status: "ok" | "note" | "problem";
  message: string;
  fix?: string;
}

export type Result = Omit<Check, "area">;

export const ok = (name: string, message: string): Result => ({ name, status: "ok", message });
export const note = (name: string, message: string, fix?: string): Result => ({ name, status: "note", message, fix });
export const problem = (name: string, message: string, fix: string): Result => ({
  name,
  status: "problem",
  message,
  fix,
});

export const RUN_INIT = "Run `ingrained init`.";

export function checkFiles(name: string, sound: string, problems: Problem[], fix: string): Result[] {
  return problems.length ? problems.map((found) => problem(name, describeProblem(found), fix)) : [ok(name, sound)];
}

export const failed = (name: string, error: unknown) =>
  problem(name, messageOf(error), (error instanceof UserError && error.fix) || "Fix that file, or move it away.");

/** A check that cannot be made is a finding too, and must not hide the others. */
export async function tried(name: string, check: () => Result[] | Promise<Result[]>): Promise<Result[]> {
  try {
    return await check();
  } catch (error) {
    return [failed(name, error)];
  }
}
