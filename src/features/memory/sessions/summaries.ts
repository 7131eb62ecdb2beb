import { join } from "node:path";
import { listFolder, readRange } from "../../../store/files.ts";
import { readLines } from "../../../store/journal.ts";
import type { Project } from "../../../store/project.ts";
import { fingerprint } from "../../../text/plain.ts";
import type { Summary } from "./summary.ts";

export const summariesFolder = ({ personal }: Project) => join(personal, "summaries");

/** Sessions are spread over 36 files: a save rewrites a small one, and a search opens few. */
function shelfOf(project: Project, session: string): string {
  return join(summariesFolder(project), `${fingerprint(session).slice(-1)}.jsonl`);
}

/** Reads and replaces single summaries. Other lines, damaged ones too, are neither parsed nor changed. */
export function openSummaries(project: Project) {
  const shelves = new Map<string, string[]>();
  const changed = new Set<string>();

  function locate(session: string) {
    const file = shelfOf(project, session);
    const lines = shelves.get(file) ?? readRange(file, 0).toString().split("\n").filter(Boolean);
    shelves.set(file, lines);
    const opening = `{"session":${JSON.stringify(session)},`;
    const index = lines.findLastIndex((line) => line.startsWith(opening));
    try {
      return { file, lines, index, summary: JSON.parse(lines[index] ?? "null") as Summary | null };
    } catch {
      return { file, lines, index, summary: null };
    }
  }

  return {
    get: (session: string) => locate(session).summary ?? undefined,
    put({ session, ...rest }: Summary): void {
      const { file, lines, index, summary } = locate(session);
      const line = JSON.stringify({ session, ...rest });
      if (line === lines[index]) return;
      lines[summary ? index : lines.length] = line;
      changed.add(file);
    },
    flush(write: (file: string, content: string) => void): void {
      for (const file of changed) write(file, `${shelves.get(file)?.join("\n")}\n`);
    },
  };
}

/** Newest first. */
export function listSummaries(project: Project): Summary[] {
  const folder = summariesFolder(project);
  return listFolder(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readLines<Summary>(join(folder, name)).records)
    .sort((a, b) => b.updatedAt - a.updatedAt);
}
