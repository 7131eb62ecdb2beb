import { FileProblem, type Problem } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { injectionRisk } from "../../text/injection.ts";
import { redact } from "../../text/redact.ts";
import type { MemoryScope } from "./entries.ts";
import { BUDGET, type Size } from "./file/budget.ts";
import { type MemoryFile, scopeFiles } from "./file/places.ts";
import type { Level } from "./file/tags.ts";
import { openWorktree } from "./missing.ts";
import { readState } from "./state.ts";
import { type Review, type Standing, survey, wordingOf } from "./survey.ts";

export interface MemoryItem {
  id: string;
  scope: MemoryScope;
  file: string;
  line: number;
  section?: string;
  text: string;
  context?: string;
  /** Today's level, after decay. */
  confidence: Level;
  verified?: string;
  permanent: boolean;
  stale: boolean;
  /** The agent recorded it, and the user has not confirmed it. */
  byAgent: boolean;
  withheld: boolean;
  reviews: Review[];
}

export interface MemoryOverview {
  budget: Size;
  files: (MemoryFile & Size & { overBudget: boolean; entries: MemoryItem[] })[];
  /** The entries that await the user's decision. */
  review: MemoryItem[];
  problems: Problem[];
}

function itemOf(entry: Standing): MemoryItem {
  const { id, file, start, section, text, context, level, tags, stale, withheld, reviews } = entry;
  const risk = injectionRisk(wordingOf(entry));
  return {
    id,
    scope: file.scope,
    file: file.path,
    line: start + 1,
    section: section && redact(section),
    text,
    context,
    confidence: level,
    verified: tags.verified,
    permanent: tags.permanent ?? false,
    stale,
    byAgent: tags.byAgent ?? false,
    withheld: withheld || Boolean(risk),
    reviews: risk ? [...reviews, { reason: "unsafe", evidence: risk }] : reviews,
  };
}

/** The three scopes are always read too, since an entry of one may be contradicted from another. */
function standingOf(workspace: Workspace, files: readonly MemoryFile[]) {
  const { project } = workspace;
  const others = scopeFiles(project).filter(({ path }) => !files.some((file) => file.path === path));
  return survey(workspace, [...files, ...others], readState(project), openWorktree(project)).slice(0, files.length);
}

/** A file that cannot be read may hold what is looked for, so that is an error rather than "no match". */
export function entriesIn(workspace: Workspace, files: readonly MemoryFile[]): Standing[] {
  const surveys = standingOf(workspace, files);
  const unreadable = surveys.flatMap(({ problems }) => problems).find(({ line }) => !line);
  if (unreadable) throw new FileProblem(unreadable);
  return surveys.flatMap(({ entries }) => entries);
}

/** Each file's use of its budget, its entries as they stand today, and what awaits review. */
export function memoryOverview(workspace: Workspace, files = scopeFiles(workspace.project)): MemoryOverview {
  const surveys = standingOf(workspace, files);
  const shown = surveys.map(({ path, scope, agent, size, overBudget, entries }) => ({
    path,
    scope,
    agent,
    ...size,
    overBudget,
    entries: entries.map(itemOf),
  }));
  return {
    budget: BUDGET,
    files: shown,
    review: shown.flatMap(({ entries }) => entries.filter(({ reviews }) => reviews.length)),
    problems: surveys.flatMap(({ problems }) => problems),
  };
}
