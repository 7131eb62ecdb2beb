/** The evidence of who changed what: the files' own times, the watched folders, and the copies made between checkpoints. */

import { join } from "node:path";
import { lazyBy } from "../../model/lazy.ts";
import { quietly } from "../../model/problem.ts";
import { listFolder, readRange, statOf, writePrivate } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { isRegenerable } from "../../store/regenerable.ts";
import { type CopyHeader, type WatchedFolder, watchFile } from "./between.ts";
import { databaseOf } from "./databases.ts";
import { childOf, looker, parentOf, shown, toRaw } from "./disk.ts";
import { placeOf } from "./places.ts";
import type { RawPath, State } from "./state.ts";

/** Each costs the calls that run a program one look. */
const MOST_WATCHED = 12;
const MOST_NAMES = 500;

/** These stand for git's own data among the paths whose times are kept. */
export const INDEX = ".git/index";
export const STASH = ".git/logs/refs/stash";
export const refOf = (branch: string | undefined) => toRaw(branch ? `.git/refs/heads/${branch}` : ".git/HEAD");

/** When each path last changed. A deletion shows only in the folder around it, whose time a later change there moves on. */
export function timesOnDisk({ root, repository }: Project): (path: RawPath) => number {
  const below = lazyBy((top) => {
    const look = looker(top);
    const timeOf: (path: RawPath) => number = lazyBy(
      (path) => quietly(() => look(path)?.ctimeMs ?? (path ? timeOf(parentOf(path)) : 0)) ?? 0,
    );
    return timeOf;
  });
  return (path) => {
    if (!repository || !path.startsWith(".git/")) return below(root)(path);
    const name = path.slice(".git/".length);
    const folder = name.includes("/") ? repository.commonDir : repository.gitDir;
    return below(folder)(path !== INDEX && statOf(join(folder, "reftable")) ? "reftable" : name);
  };
}

/** The times of all that may have changed between two states. */
export function timesSince(project: Project, old: State, fresh: State, copied: RawPath[]): [RawPath, number][] {
  const differing = <T>(a: [string, T][], b: [string, T][]) => {
    const [was, is] = [new Map(a), new Map(b)];
    return [...was.keys(), ...is.keys()].filter((key) => JSON.stringify(was.get(key)) !== JSON.stringify(is.get(key)));
  };
  const paths = new Set([
    ...differing(old.files, fresh.files),
    ...differing(old.folders, fresh.folders),
    ...differing(old.nested ?? [], fresh.nested ?? []).map((root) => childOf(root, ".git")),
    ...differing(old.branches, fresh.branches).map(refOf),
    ...old.skipped.map(({ path }) => path),
    ...copied,
    ...[INDEX, STASH, refOf(undefined)],
  ]);
  const timeOf = timesOnDisk(project);
  return [...paths].map((path) => [path, timeOf(path)]);
}

const isWorthWatching = (name: string) =>
  name !== ".git" && databaseOf(name) === name && !isRegenerable(name, { ignored: true });

/** Picks the folders in which a deletion is noticed at once: those that hold uncommitted work, then those nearest the root. */
export function watchFolders(project: Project, { files }: State): void {
  const withWork = new Set(files.flatMap(([path, version]) => (version ? shown(parentOf(path)) : [])));
  const depthOf = (folder: string) => folder.split("/").length;
  const waiting = new Set(["", ...[...withWork].sort((a, b) => depthOf(a) - depthOf(b))]);
  const watched: WatchedFolder[] = [];
  for (const folder of waiting) {
    if (watched.length === MOST_WATCHED) break;
    const stats = statOf(join(project.root, folder));
    if (!stats?.isDirectory()) continue;
    // What cannot be read is in no checkpoint either.
    const names = quietly(() => listFolder(join(project.root, folder)))?.filter(isWorthWatching);
    if (!names?.length || names.length > MOST_NAMES) continue;
    watched.push([folder, stats.ctimeMs, names.join("/")]);
    for (const name of names) if (!name.includes(".")) waiting.add(childOf(folder, name));
  }
  writePrivate(watchFile(project), JSON.stringify(watched));
}

/** The copies of a worktree's files, oldest first. */
export function listCopies(project: Project, worktree = project.worktree): { file: string; at: number }[] {
  const folder = placeOf(project, "copies", worktree);
  const copies = listFolder(folder).map((name) => ({ file: join(folder, name), at: Number.parseInt(name, 10) }));
  return copies.sort((a, b) => a.at - b.at);
}

/** Undefined when a kill has cut it short. */
export function readCopy(file: string): (CopyHeader & { bytes: Buffer }) | undefined {
  return quietly(() => {
    const whole = readRange(file, 0);
    const start = whole.indexOf("\n") + 1;
    const header: CopyHeader = JSON.parse(whole.toString("utf8", 0, start));
    const bytes = whole.subarray(start);
    return bytes.length === header.size ? { ...header, path: toRaw(header.path), bytes } : undefined;
  });
}
