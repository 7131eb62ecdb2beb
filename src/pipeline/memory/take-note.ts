import { join } from "node:path";
import { decay } from "../../memory/decay.ts";
import { type Fact, parseMemory } from "../../memory/document.ts";
import { applyNote, findRivals, findSame, type Noted } from "../../memory/notes.ts";
import { referencesIn } from "../../memory/references.ts";
import { FileProblem } from "../../model/problem.ts";
import { dayOf } from "../../model/time.ts";
import { timeForFiles } from "../../model/time-limit.ts";
import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { readMemory, scopeFiles } from "./places.ts";
import type { MemoryState, NoteChange } from "./state.ts";

const MOST_ORIGINS = 500;

export interface TakenNote extends Noted {
  /** The wider scope's file that already says it. */
  saidIn?: string;
  /** The entries of other scopes that it contradicts. */
  rivalsElsewhere: Fact[];
}

function factsIn(project: Project, path: string): Fact[] {
  try {
    return timeForFiles()(path, () => parseMemory(readMemory(project, path)).facts);
  } catch (error) {
    // One broken file must not keep notes out of another. The next start reports it.
    if (error instanceof FileProblem) return [];
    throw error;
  }
}

/** Works out what a note does to `source`, the text of its scope's file. It changes nothing. */
export function weighNote(
  project: Project,
  state: MemoryState,
  source: string,
  { note, session, at }: NoteChange,
): TakenNote {
  const today = dayOf(at);
  const others = scopeFiles(project)
    .filter(({ scope }) => scope !== note.scope)
    .map(({ path }) => ({ path, facts: factsIn(project, path) }));
  const noted = applyNote(source, note, {
    today,
    isSecondSession({ id, tags }) {
      const first = state.origins[id]?.session;
      return Boolean(session) && (first ? first !== session : tags.verified !== today);
    },
  });
  for (const { path, facts } of note.scope === "local" && noted.outcome === "added" && !noted.rivals.length
    ? others
    : []) {
    const same = findSame(facts, note.text);
    if (same && !decay(same.tags, today).stale && !same.tags.byAgent && !same.tags.contradictedBy)
      return { text: source, id: same.id, outcome: "known", rivals: [], rivalsElsewhere: [], saidIn: path };
  }
  return { ...noted, rivalsElsewhere: others.flatMap(({ facts }) => findRivals(facts, note)) };
}

/** Keeps what a later sighting, or the loss of a file that the note names, will be judged by. */
export function trackNote(
  { root }: Project,
  state: MemoryState,
  { note, session }: NoteChange,
  taken: TakenNote,
): void {
  if (taken.saidIn) return;
  if (note.by === "user") delete state.disputes[taken.id];
  for (const { id } of taken.rivalsElsewhere) state.disputes[id] = taken.id;
  if (taken.outcome === "known" && state.origins[taken.id]?.session) return;
  const { files, doubtful } = referencesIn(note.text);
  const present = [...files, ...doubtful].filter((name) => statOf(join(root, name)));
  const earlier = Object.entries(state.origins).filter(([id]) => id !== taken.id);
  state.origins = Object.fromEntries([
    ...earlier.slice(1 - MOST_ORIGINS),
    [taken.id, { session, files: present.length ? present : undefined }],
  ]);
}
