import { FileProblem, type Problem } from "../../model/problem.ts";
import { dayOf, timeForFiles } from "../../model/time.ts";
import type { Workspace } from "../../session/workspace.ts";
import { clip } from "../../text/plain.ts";
import { redact } from "../../text/redact.ts";
import { overBudget, type Size, sizeOf } from "./file/budget.ts";
import { type Fact, parseMemory } from "./file/document.ts";
import { type MemoryFile, readMemory } from "./file/places.ts";
import { contradicted, type Decay, decay } from "./file/tags.ts";
import type { Worktree } from "./missing.ts";
import type { MemoryState } from "./state.ts";

export interface Review {
  reason: "expired" | "missing" | "contradicted" | "unsafe" | "secret";
  /** Continues "it …". */
  evidence: string;
}

/** An entry as it stands today. Its text is redacted. */
export interface Standing extends Fact, Decay {
  file: MemoryFile;
  reviews: Review[];
  /** It is kept from the agent until the user has looked at it. */
  withheld: boolean;
}

export interface Survey extends MemoryFile {
  size: Size;
  overBudget: boolean;
  entries: Standing[];
  problems: Problem[];
}

/** What the agent would be shown of an entry's own words. */
export function wordingOf({ text, context, section }: Standing): string {
  return [redact(section ?? ""), text, context].filter(Boolean).join("\n");
}

function stand(fact: Fact, file: MemoryFile, today: string, state: MemoryState): Standing {
  const disputer = state.disputes[fact.id];
  const tags = { ...fact.tags, ...(disputer && contradicted(fact.tags, disputer)) };
  const aged = decay(tags, today);
  const reviews: Review[] = [];
  if (aged.expired) reviews.push({ reason: "expired", evidence: `was last verified ${aged.age} days ago` });
  const [text, context] = [redact(fact.text), fact.context && redact(fact.context)];
  if (text !== fact.text || context !== fact.context)
    reviews.push({ reason: "secret", evidence: "seems to hold a secret, which the agent is not shown" });
  return { ...fact, ...aged, text, context, tags, file, reviews, withheld: aged.expired };
}

function noteMissing(
  { id, file, form, text, reviews, expired }: Standing,
  state: MemoryState,
  worktree: Worktree,
): void {
  const origin = state.origins[id];
  // The user's file serves every project, so what it names need not be in this one.
  if (file.scope === "user" || form === "code" || origin?.excused) return;
  const missing = worktree
    .missingFrom(text, file.path, origin?.files)
    .map((name): Review => ({ reason: "missing", evidence: `names ${name}, which no longer exists` }));
  reviews.splice(expired ? 1 : 0, 0, ...missing);
}

/** The agent's word alone cannot silence an entry that it did not write: both are then shown. */
function weighContradictions(entries: readonly Standing[]): void {
  const byId = new Map(entries.toReversed().map((entry) => [entry.id, entry]));
  for (const entry of entries.filter(({ tags }) => tags.contradictedBy)) {
    const rival = byId.get(entry.tags.contradictedBy ?? "");
    const by = rival ? `"${clip(rival.text, 120)}" (${rival.id})` : "an entry that has since gone";
    entry.reviews.push({ reason: "contradicted", evidence: `is contradicted by ${by}` });
    if (rival && (!rival.tags.byAgent || entry.tags.byAgent)) entry.withheld = true;
  }
}

/** Reads the files and judges each entry. A file that cannot be read has a problem and no entries. */
export function survey(
  { project, now }: Workspace,
  files: readonly MemoryFile[],
  state: MemoryState,
  worktree?: Worktree,
): Survey[] {
  const today = dayOf(now);
  const inTime = timeForFiles();
  const surveys = files.map((file): Survey => {
    try {
      const text = readMemory(project, file.path);
      const { entries, problems } = inTime(file.path, () => {
        const { facts, problems } = parseMemory(text);
        return { entries: facts.map((fact) => stand(fact, file, today, state)), problems };
      });
      if (worktree) for (const entry of entries) noteMissing(entry, state, worktree);
      return {
        ...file,
        size: sizeOf(text),
        overBudget: overBudget(sizeOf(text)),
        entries,
        problems: problems.map((problem) => ({ file: file.path, ...problem })),
      };
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      return { ...file, size: sizeOf(""), overBudget: false, entries: [], problems: [error.problem] };
    }
  });
  weighContradictions(surveys.flatMap(({ entries }) => entries));
  return surveys;
}
