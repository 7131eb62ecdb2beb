import { join } from "node:path";
import { type Entry, type NewEntry, NO_SESSION } from "../model/journal.ts";
import { SECOND } from "../model/time.ts";
import { listFolder } from "../store/files.ts";
import { prepareState } from "../store/format.ts";
import { appendJournal, sessionFile, unsavedFolder } from "../store/journal.ts";
import { unlessBusy, withLock } from "../store/lock.ts";
import { attempt, logError } from "../store/logs.ts";
import type { Project } from "../store/project.ts";
import { commitFiles, type Draft, finishCommit, setAsideDamaged } from "../store/transaction.ts";
import type { HookContext } from "./context.ts";
import { markSaved, openJournal, takeUnsaved } from "./unsaved.ts";
import { foldUsage } from "./usage.ts";
import type { Workspace } from "./workspace.ts";

/** The lines of one session's journal that a store has not seen yet. */
export interface Batch {
  /** As it names the session's files. */
  session: string;
  entries: Entry[];
  /** The journal from its first line to the end of this batch. It is read on demand, and may be long. */
  history(): Entry[];
  /** The same, but reaching back only a few hundred calls before this batch. */
  recent(): Entry[];
  /** Whether these lines were made from an old transcript. */
  isImported(): boolean;
}

/** What a store's fold is given. */
export interface Saving extends Workspace {
  batches: Batch[];
  /** Writes what the stores before this one have staged, for a store that reads them. */
  commitEarlier(): void;
  /** Stages a state file. It lands in one step with this store's cursors, so each line is counted exactly once. */
  write(file: string, content: string, options?: { flush?: boolean }): void;
}

export type Fold = (saving: Saving) => void | Promise<void>;

/** Returns the files that the fold has staged. */
async function runFold(saving: Omit<Saving, "write">, fold: Fold): Promise<Map<string, Draft>> {
  const staged = new Map<string, Draft>();
  try {
    await fold({ ...saving, write: (file, content, options) => staged.set(file, { content, ...options }) });
    return staged;
  } catch (error) {
    if (!setAsideDamaged(saving.project, error)) throw error;
    return runFold(saving, fold);
  }
}

/** Returns the failure of each store that could not be brought up to date. Its lines stay unsaved, for the next save. */
async function foldAll(workspace: Workspace): Promise<Map<string, unknown>> {
  const { project, features } = workspace;
  const folds: Record<string, Fold> = Object.assign({}, ...features.map(({ folds }) => folds), { usage: foldUsage });
  const opened = await Promise.all(
    takeUnsaved(project).map((session) =>
      attempt(project, "save", () => openJournal(project, session, Object.keys(folds))),
    ),
  );
  const journals = opened.filter((journal) => journal !== undefined);
  const failures = new Map<string, unknown>();
  const drafts = new Map<string, Draft>();
  const commit = () => {
    for (const { session, cursors } of journals)
      drafts.set(sessionFile(project, session, "cursor"), { content: JSON.stringify(cursors) });
    commitFiles(project, drafts);
    drafts.clear();
  };
  const commitEarlier = () => drafts.size > 0 && commit();
  for (const [store, fold] of Object.entries(folds)) {
    const unseen = journals.flatMap(({ cursors, unseen }) => {
      const batch = unseen.get(store);
      return batch?.entries.length ? { cursors, batch } : [];
    });
    if (!unseen.length) continue;
    try {
      const batches = unseen.map(({ batch }) => batch);
      for (const [file, draft] of await runFold({ ...workspace, batches, commitEarlier }, fold))
        drafts.set(file, draft);
      for (const { cursors, batch } of unseen) cursors[store] = batch.end;
    } catch (error) {
      logError(project, `save ${store}`, error);
      failures.set(store, error);
    }
  }
  commit();
  if (!failures.size) for (const { session } of journals) markSaved(project, session);
  return failures;
}

/** For the rare change that cannot be a journal line, such as erasing text from the journals themselves. */
export function withSaveLock<T>(project: Project, work: () => T | Promise<T>, waitMs = 10 * SECOND): Promise<T> {
  return withLock(join(prepareState(project), "save.lock"), waitMs, () => {
    finishCommit(project);
    return work();
  });
}

/** Folds every unsaved journal line into the stores. Saving twice changes nothing. */
export async function save(workspace: Workspace, waitMs?: number): Promise<Map<string, unknown>> {
  if (workspace.dryRun || !listFolder(unsavedFolder(workspace.project)).length) return new Map();
  return withSaveLock(workspace.project, () => foldAll(workspace), waitMs);
}

/**
 * For hooks and readers, which wait only briefly: the lines are safe in the journal, and the next save takes them. So a busy lock
 * is no error. Undefined when there was no save.
 */
export function trySave(workspace: Workspace, waitMs = SECOND): Promise<Map<string, unknown> | undefined> {
  return attempt(workspace.project, "save", () => unlessBusy(save(workspace, waitMs)));
}

export function saveInHook(context: HookContext, waitMs?: number): Promise<Map<string, unknown> | undefined> {
  return attempt(context.project, "save", () => {
    context.flush();
    return trySave(context, waitMs);
  });
}

/** How the CLI and the MCP server change a store. It throws unless the change has reached that store. */
export async function applyChange(
  workspace: Workspace,
  store: string,
  entries: NewEntry[],
  session = NO_SESSION,
): Promise<void> {
  appendJournal(
    workspace.project,
    session,
    entries.map((entry): Entry => ({ ...entry, at: workspace.now })),
  );
  const failures = await withSaveLock(workspace.project, () => foldAll(workspace));
  if (failures.has(store)) throw failures.get(store);
}
