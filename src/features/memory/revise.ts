import { FileProblem, UserError } from "../../model/problem.ts";
import { dayOf } from "../../model/time.ts";
import { withSaveLock } from "../../session/save.ts";
import type { Workspace } from "../../session/workspace.ts";
import { audit } from "../../store/logs.ts";
import { shownPath } from "../../store/paths.ts";
import { listSome, oneLine } from "../../text/plain.ts";
import { archiveFacts, fitBudget, overBudget, type Size, sizeOf } from "./file/budget.ts";
import { CONTEXT_MARK, type Fact, factId, type MemoryDocument, parseMemory } from "./file/document.ts";
import { canBeTagged, removeFacts, retag, reword } from "./file/edits.ts";
import { confirmed, dispute } from "./file/notes.ts";
import { type MemoryFile, readMemory, scopeFiles } from "./file/places.ts";
import type { Tags } from "./file/tags.ts";
import { updateMemory, updateWithinBudget } from "./file/update.ts";
import { entryText } from "./remember.ts";
import { changeState } from "./state.ts";
import { entriesIn, type Standing } from "./survey.ts";

/** `wanted` is an id, or words that only one entry holds. */
function findEntry(workspace: Workspace, wanted: string, files: readonly MemoryFile[]): Standing {
  const entries = entriesIn(workspace, files);
  const words = wanted.trim().normalize().toLowerCase();
  const exact = entries.filter(({ id }) => id === words || id === factId(wanted));
  const found = exact.length
    ? exact
    : entries.filter(({ text }) => words && text.normalize().toLowerCase().includes(words));
  const entry = found.find(({ reviews }) => reviews.length) ?? found[0];
  if (!entry)
    throw new UserError(`No memory matches "${oneLine(wanted, 60)}".`, "`ingrained memory show` lists the ids.");
  const ids = [...new Set(found.map(({ id }) => id))];
  if (ids.length > 1) throw new UserError(`Several memories match: ${listSome(ids, 5)}.`, "Give one of these ids.");
  return entry;
}

/** The user has decided about an entry: its file is rewritten, and any dispute over it ends. */
async function saveDecision(
  workspace: Workspace,
  id: string,
  file: MemoryFile,
  rewrite: (source: string) => string,
): Promise<void> {
  await withSaveLock(workspace.project, async () => {
    await updateMemory(workspace, file, rewrite);
    changeState(workspace.project, ({ disputes }) => delete disputes[id]);
  });
}

async function revise(
  workspace: Workspace,
  { id, file }: Standing,
  verb: "confirmed" | "edited",
  change: (document: MemoryDocument, fact: Fact) => string,
): Promise<void> {
  const { project, now } = workspace;
  await saveDecision(workspace, id, file, (source) => {
    const document = parseMemory(source);
    const fact = document.facts.find((each) => each.id === id);
    return fact ? change(document, fact) : source;
  });
  audit(project, now, { type: "memory", summary: `${verb} memory ${id} in ${shownPath(project, file.path)}` });
}

/** The user confirms an entry: it is high as of today, and what contradicted it is flagged in its place. */
export async function confirmMemory(
  workspace: Workspace,
  wanted: string,
  files = scopeFiles(workspace.project),
): Promise<string> {
  const entry = findEntry(workspace, wanted, files);
  const { id, tags, file, start, reviews } = entry;
  if (!canBeTagged(entry))
    throw new FileProblem({
      file: file.path,
      line: start + 1,
      message: "a table or code block takes no tag; change its heading's",
    });
  await revise(workspace, entry, "confirmed", (document, fact) =>
    dispute(
      retag(document, [fact], () => confirmed(dayOf(workspace.now))),
      id,
      (other) => other.id === tags.contradictedBy,
    ),
  );
  const missing = reviews.some(({ reason }) => reason === "missing");
  await withSaveLock(workspace.project, () =>
    changeState(workspace.project, (state) => {
      if (tags.contradictedBy && !entry.own.contradictedBy) state.disputes[tags.contradictedBy] = id;
      if (missing) state.origins[id] = { ...state.origins[id], excused: true };
    }),
  );
  return `Confirmed ${id}: high confidence as of today.`;
}

/** Rewords an entry. The new wording is the user's, so it counts as confirmed. */
export async function editMemory(
  workspace: Workspace,
  wanted: string,
  text: string,
  files = scopeFiles(workspace.project),
): Promise<string> {
  const [wording, entry] = [entryText(text), findEntry(workspace, wanted, files)];
  await revise(workspace, entry, "edited", (document, fact) =>
    reword(
      document,
      fact,
      wording + (fact.context ? CONTEXT_MARK + fact.context : ""),
      confirmed(dayOf(workspace.now)),
    ),
  );
  return `Reworded ${entry.id}, which is now ${factId(wording)}.`;
}

/** For a rejection in review. One key must not destroy anything, so the entry is archived, not forgotten. */
export async function archiveMemory(workspace: Workspace, id: string, file: MemoryFile): Promise<string> {
  const { project, now } = workspace;
  await saveDecision(workspace, id, file, (source) => {
    const document = parseMemory(source);
    const facts = document.facts.filter((fact) => fact.id === id);
    archiveFacts(project, now, file, facts);
    return removeFacts(document, facts);
  });
  audit(project, now, { type: "memory", summary: `archived memory ${id} from ${shownPath(project, file.path)}` });
  return `Moved to the archive. \`ingrained memory forget ${id}\` erases it for good.`;
}

export interface Tidied extends Size {
  path: string;
  /** Entries whose [STALE] or [REVIEW NEEDED] marker was written or removed. */
  marked: number;
  archived: string[];
  overBudget: boolean;
}

function markerOf({ reviews, stale }: Standing): Tags["marker"] {
  if (reviews.some(({ reason }) => reason === "expired" || reason === "missing")) return "REVIEW NEEDED";
  return stale ? "STALE" : undefined;
}

/** Writes the markers that decay has earned, and archives what exceeds the budget. */
export async function tidyMemory(workspace: Workspace, file: MemoryFile): Promise<Tidied> {
  const { project, now, dryRun } = workspace;
  const keyOf = ({ id, tags }: Fact) => `${id} ${tags.verified} ${tags.permanent}`;
  const due = entriesIn(workspace, [file]).filter(
    (entry) => canBeTagged(entry) && !entry.own.contradictedBy && entry.own.marker !== markerOf(entry),
  );
  const markers = new Map(due.map((entry) => [keyOf(entry), markerOf(entry)]));
  function mark(source: string): string {
    const document = parseMemory(source);
    return retag(
      document,
      document.facts.filter((fact) => markers.has(keyOf(fact))),
      (fact) => ({ marker: markers.get(keyOf(fact)) }),
    );
  }
  const plan = fitBudget(mark(readMemory(project, file.path)), dayOf(now));
  const isDue = !dryRun && (due.length || plan.evicted.length);
  const archived = isDue ? await withSaveLock(project, () => updateWithinBudget(workspace, file, mark)) : plan.evicted;
  const size = sizeOf(plan.text);
  return {
    path: file.path,
    marked: due.length,
    archived: archived.map(({ id }) => id),
    ...size,
    overBudget: overBudget(size),
  };
}
