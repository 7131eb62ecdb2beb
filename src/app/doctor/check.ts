/** One line of `doctor`. Only a `problem` changes the exit code. */
export interface Check {
  /** A host's name, "runtime" or "project". */
  area: string;
  /** Stable, for scripts. */
  name: string;
  status: "ok" | "note" | "problem";
  message: string;
  mend?: string;
}

export type Result = Omit<Check, "area">;

export const ok = (name: string, message: string): Result => ({ name, status: "ok", message });
export const note = (name: string, message: string, mend?: string): Result => ({ name, status: "note", message, mend });
export const problem = (name: string, message: string, mend: string): Result => ({
  name,
  status: "problem",
  message,
  mend,
});

export const RUN_INIT = "Run `ingrained init`.";
