import { lchownSync, lstatSync, mkdirSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";

/** Who owns a folder, if this process is root and they are not. */
function otherOwner(folder: string): Stats | undefined {
  const stats = process.geteuid?.() === 0 ? lstatSync(folder) : undefined;
  return stats?.uid && realpathSync.native(folder) === folder ? stats : undefined;
}

function give(path: string, ownerOf: () => Stats | undefined, deep: boolean): void {
  try {
    const owner = ownerOf();
    if (!owner) return;
    const stats = lstatSync(path);
    // A second name of a file is a link too: it could stand for any file of root's.
    if (stats.uid === 0 && (stats.isDirectory() || stats.nlink === 1)) lchownSync(path, owner.uid, owner.gid);
    const inner = deep && stats.isDirectory() && otherOwner(path);
    if (inner) for (const name of readdirSync(path)) give(join(path, name), () => inner, true);
  } catch {
    // It has gone meanwhile, or this disk has no owners.
  }
}

/**
 * What root makes in someone's folder becomes theirs: our modes would otherwise shut them out. No link is followed.
 * `deep` takes in all that a folder holds, since git and older versions write there too.
 */
export function giveBack(path: string, { deep = false } = {}): void {
  give(path, () => otherOwner(dirname(path)), deep);
}

/** Runs `write` once the file's folder exists, and gives back all that was made. */
export function writeAsOwner(file: string, write: () => void, folderMode?: number): void {
  const made = mkdirSync(dirname(file), { recursive: true, mode: folderMode });
  write();
  giveBack(made ?? file, { deep: true });
}
