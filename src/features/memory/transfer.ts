import { stripVTControlCharacters } from "node:util";
import * as z from "zod/mini";
import { UserError } from "../../model/problem.ts";
import { withSaveLock } from "../../session/save.ts";
import type { Workspace } from "../../session/workspace.ts";
import { oneLine } from "../../text/plain.ts";
import { redact } from "../../text/redact.ts";
import { archiveFacts, readArchive } from "./file/budget.ts";
import { factId, type Portable, parseMemory } from "./file/document.ts";
import { addFact } from "./file/edits.ts";
import { readMemory, scopeFile } from "./file/places.ts";
import { asPlainText, LEVELS, readDay } from "./file/tags.ts";
import { updateWithinBudget } from "./file/update.ts";

const text = (most: number) => z.string().check(z.trim(), z.minLength(1), z.maxLength(most));

const MemoryRecord = z.object({
  kind: z.literal("memory"),
  text: text(100_000),
  context: z.optional(text(100_000)),
  section: z.optional(z.string()),
  confidence: z.optional(z.enum(LEVELS)),
  verified: z.optional(z.pipe(z.pipe(z.string(), z.transform(readDay)), z.string())),
  permanent: z.optional(z.boolean()),
  byAgent: z.optional(z.boolean()),
  contradictedBy: z.optional(z.string().check(z.regex(/^\w{1,20}$/))),
  archived: z.optional(z.boolean()),
});
type MemoryRecord = z.infer<typeof MemoryRecord>;

function recordOf({ text, context, section, tags: { marker: _, ...tags } }: Portable, archived?: true): MemoryRecord {
  const [hiddenContext, hiddenSection] = [context, section].map((part) => part && redact(part));
  return { kind: "memory", text: redact(text), context: hiddenContext, section: hiddenSection, ...tags, archived };
}

/** The personal entries and their archive: what would go with the clone. The team's and the user's files outlive it. */
export function exportMemory({ project }: Workspace): object[] {
  const { path } = scopeFile(project, "local");
  const { facts } = parseMemory(readMemory(project, path));
  const archived = readArchive(project).filter(({ from }) => from !== scopeFile(project, "user").path);
  return [...facts.map((fact) => recordOf(fact)), ...archived.map((fact) => recordOf(fact, true))];
}

const printable = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

function readRecord(record: unknown, index: number): Portable & { archived?: boolean } {
  const { data, error } = MemoryRecord.safeParse(record);
  if (!data) {
    const field = error.issues[0]?.path.join(".");
    const fix = `${field === "verified" ? "Write it as YYYY-MM-DD. " : ""}Nothing was imported.`;
    throw new UserError(`Memory record ${index + 1} has no valid "${field || "kind"}".`, fix);
  }
  const { kind: _, text, context, section, archived, ...tags } = data;
  const [wording = "", where, title] = [text, context, section].map(
    (part) => part && asPlainText(redact(printable(part))),
  );
  return {
    id: factId(wording),
    text: wording,
    context: where && oneLine(where, 1000),
    section: title ? oneLine(title, 200) : undefined,
    tags,
    archived,
  };
}

/** Adds the records that are not here yet to the personal file, with their tags. One bad record stops them all. */
export async function importMemory(workspace: Workspace, records: readonly unknown[]) {
  const { project } = workspace;
  const file = scopeFile(project, "local");
  const incoming = records.map(readRecord);
  const here = new Set(
    [...parseMemory(readMemory(project, file.path)).facts, ...readArchive(project)].map(({ id }) => id),
  );
  const fresh = incoming.filter(({ id }) => !here.has(id) && here.add(id));
  const [archived, current] = [fresh.filter((fact) => fact.archived), fresh.filter((fact) => !fact.archived)];
  const addAll = (source: string) => current.reduce((text, fact) => addFact(parseMemory(text), fact), source);
  if (fresh.length) {
    await withSaveLock(project, () => {
      archiveFacts(workspace, file, archived);
      return updateWithinBudget(workspace, file, addAll);
    });
  }
  return { added: fresh.length, known: incoming.length - fresh.length };
}
