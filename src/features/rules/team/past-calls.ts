import { type PastCall, pastCalls } from "../../../checks/replay.ts";
import { latestSessions, readJournal } from "../../../store/journal.ts";
import type { Project } from "../../../store/project.ts";

/** The latest calls in the journals, from at most `bytes` of them. */
export function recentCalls(project: Project, bytes: number): PastCall[] {
  const calls: PastCall[] = [];
  let left = bytes;
  for (const { session, size } of latestSessions(project)) {
    if (left <= 0) break;
    calls.push(...pastCalls(readJournal(project, session, Math.max(0, size - left)).records, project.root));
    left -= size;
  }
  return calls;
}
