import { existsSync } from "node:fs";
import { appendPrivate } from "../../store/files.ts";
import { sessionFile } from "../../store/journal.ts";
import type { Project } from "../../store/project.ts";

/** Until a call has been asked about or has failed again and again, the guard need not read the session's state at all. */
export function isWatched(project: Project, session: string | undefined): boolean {
  return session !== undefined && existsSync(sessionFile(project, session, "watched"));
}

export function watch(project: Project, session: string): void {
  appendPrivate(sessionFile(project, session, "watched"), "");
}
