import { existsSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../model/problem.ts";
import { SECOND, steadyMs } from "../model/time.ts";
import { createOnce, listFolder, privateFolder, removeFile, statOf } from "./files.ts";
import { heldMarks, isAtWork, isElsewhere, newOwner } from "./owner.ts";
import { giveBack } from "./root.ts";

const POLL_MS = 4;
/** A holder in another container or machine cannot be seen, so it counts as dead once it has written nothing for this long. */
const LONGEST_SILENCE = 4 * SECOND;
const MOST_TRIES = 3;

class LockBusy extends UserError {}

/** Removing named owners with their drafts, then the folder only if empty, cannot take a lock from whoever got it next. */
function release(lock: string, goes: (owner: string) => boolean): void {
  // A mark sorts before its drafts, and must go first: see `writePrivate`.
  for (const name of listFolder(lock).sort()) if (goes(name.replace(/\..*/, ""))) removeFile(join(lock, name));
  try {
    rmdirSync(lock);
  } catch {
    // Someone else already holds it, or has removed it.
  }
}

function isGone(lock: string, owner: string): boolean {
  if (!isElsewhere(owner)) return !isAtWork(owner);
  return Math.abs(Date.now() - (statOf(join(lock, owner))?.ctimeMs ?? 0)) > LONGEST_SILENCE;
}

/** Returns the owner's name if it now holds the lock. Each try has a new one, so that its mark is fresh. */
function tryAcquire(lock: string): string | undefined {
  const owner = newOwner();
  const offer = `${lock}.${owner}.tmp`;
  try {
    createOnce(join(offer, owner));
    renameSync(offer, lock);
    return owner;
  } catch (error) {
    rmSync(offer, { recursive: true, force: true });
    if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error) ?? "")) throw error;
  }
  release(lock, (holder) => isGone(lock, holder));
  return undefined;
}

async function acquire(lock: string, waitMs: number): Promise<string> {
  const deadline = steadyMs() + waitMs;
  for (let tries = 0; ; tries++) {
    const owner = tryAcquire(lock);
    if (owner) return owner;
    // The first try may only have cleared a dead holder away.
    if (tries && steadyMs() > deadline)
      throw new LockBusy(`Another Ingrained process holds ${lock}.`, "Try again in a moment.");
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}

/**
 * The lock is a folder that names its owner's process. Hooks get killed, and a lock that goes stale by time alone would
 * hold up the next one for seconds. A holder that has lost its lock can write no more, and starts again as after a kill.
 */
export async function withLock<T>(lock: string, waitMs: number, work: () => T | Promise<T>): Promise<T> {
  const folder = privateFolder(dirname(lock));
  const held = heldMarks();
  for (let tries = 1; ; tries++) {
    const owner = await acquire(lock, waitMs);
    const mark = join(lock, owner);
    held.unshift(mark);
    try {
      return await work();
    } catch (error) {
      if (existsSync(mark) || tries === MOST_TRIES) throw error;
    } finally {
      held.splice(held.indexOf(mark), 1);
      release(lock, (holder) => holder === owner);
      giveBack(folder, { deep: true });
    }
  }
}

/** For work that can as well be left to the next process. */
export function unlessBusy<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => (error instanceof LockBusy ? undefined : Promise.reject(error)));
}
