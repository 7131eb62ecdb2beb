/** Something wrong with a user's file. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${message}`;
}

/** A failure that the user can fix. It is shown without a stack trace. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly fix?: string,
  ) {
    super(message);
  }
}

export class FileProblem extends UserError {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Undefined if the work throws. For a look whose failure means only that there is nothing to go by. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
