/** The reasons for which undo leaves a lost file as it is, and says so. */
import type { Change } from "./changes.ts";
import { databaseAround, holderOf, isSharedMemory, withSideFiles } from "./databases.ts";
import { shown, under } from "./disk.ts";
import { gitFolderOf } from "./nested.ts";
import { type Checkpoint, type RawPath, sameVersion } from "./state.ts";
import type { Timeline } from "./timeline.ts";

export interface Obstacle {
  path: RawPath;
  kind: "no copy" | "in use" | "other branch" | "changed since" | "not lost";
  /** Why there is no copy, the program that uses it, or the branch that it was lost on. */
  detail?: string;
  checkpoint: Checkpoint;
}

/** What the user has named. A file is restored over later work. With a checkpoint too, even on another branch. */
export type Named = "file" | "version" | undefined;

/** Whether an undo from this checkpoint was cut short, and may have left files half way. */
export function isResumed({ line }: Timeline, { id }: Checkpoint): boolean {
  const last = line.findLast(({ trigger }) => trigger === "undo");
  return Boolean(last?.unfinished && last.restores === id);
}

function hasChangedSince({ reader, now }: Timeline, { step, path, was, left }: Change, parts: RawPath[]): boolean {
  const current = now.file(parts.at(-1) ?? path);
  const isKnown = (part: RawPath) =>
    (part === path ? [was, left, step.before.committed(part)] : [step.before.file(part), step.after.file(part)]).some(
      (version) => sameVersion(now.file(part), version ?? null),
    );
  return Boolean(current) && !parts.every(isKnown) && reader.content(current?.oid ?? "")?.length !== 0;
}

export function obstacleTo(timeline: Timeline, change: Change, named: Named): Obstacle | undefined {
  const { reader, now } = timeline;
  const { checkpoint, before } = change.step;
  const database = databaseAround(reader, before, change.path);
  // Part of a database, or of a repository's data, is worse than none.
  const whole = database ?? gitFolderOf(change.path);
  const path = whole ?? change.path;
  const parts = database ? withSideFiles(database).filter((part) => !isSharedMemory(part)) : [change.path];
  const obstacle = (kind: Obstacle["kind"], detail?: string) => ({ path, kind, detail, checkpoint });

  const isPart = under([path, ...parts]);
  const missing = whole && before.state.skipped.find((each) => isPart(each.path));
  if (missing) return obstacle("no copy", missing.reason);
  if (change.was === undefined) return obstacle("no copy", change.lack);
  if (!database && sameVersion(now.file(change.path), change.was)) return undefined;
  const { branch } = before.state;
  if (named !== "version" && now.state.branch !== branch && !sameVersion(before.committed(path), now.committed(path)))
    return obstacle("other branch", branch);
  if (!named && !isResumed(timeline, checkpoint) && hasChangedSince(timeline, change, parts))
    return obstacle("changed since");
  const holder = database && holderOf(reader.project.root, shown(database));
  return holder ? obstacle("in use", holder) : undefined;
}
