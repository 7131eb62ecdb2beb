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
