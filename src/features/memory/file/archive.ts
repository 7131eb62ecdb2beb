import { join } from "node:path";
import { appendLines, readLines } from "../../../store/journal.ts";
import { audit } from "../../../store/logs.ts";
import { shownPath } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";
import { plural } from "../../../text/plain.ts";
import type { Fact } from "./document.ts";
import type { MemoryFile } from "./places.ts";

/** An entry apart from its place in a file. */
export type Portable = Pick<Fact, "id" | "text" | "context" | "section" | "tags">;

interface ArchivedFact extends Portable {
  /** ISO 8601. */
  at: string;
  from: string;
}

/** What leaves the user's file stays within reach of every project. */
export function archiveFolders({ personal, user }: Project) {
  return { personal: join(personal, "archive"), user: join(user, "archive") };
}

const archiveIn = (folder: string) => join(folder, "memory.jsonl");

export function readArchive(project: Project): ArchivedFact[] {
  return Object.values(archiveFolders(project)).flatMap((folder) => readLines<ArchivedFact>(archiveIn(folder)).records);
}

/** Call before the entries leave their file. One that is already there is not added again. */
export function archiveFacts(
  project: Project,
  now: number,
  { path, scope }: MemoryFile,
  facts: readonly Portable[],
): void {
  if (!facts.length) return;
  const file = archiveIn(archiveFolders(project)[scope === "user" ? "user" : "personal"]);
  const keyOf = ({ id, context }: Pick<Fact, "id" | "context">) => `${id} ${context}`;
  const known = new Set(readLines<ArchivedFact>(file).records.map(keyOf));
  const at = new Date(now).toISOString();
  const records = facts
    .filter((fact) => !known.has(keyOf(fact)))
    .map(
      ({ id, text, context, section, tags }): ArchivedFact => ({ id, at, from: path, section, text, context, tags }),
    );
  if (!records.length) return;
  appendLines(file, records);
  const summary = `archived ${plural(records.length, "entry", "entries")} of ${shownPath(project, path)}`;
  audit(project, now, { type: "memory", summary, ids: records.map(({ id }) => id) });
}
