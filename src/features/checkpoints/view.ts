import { parentOf, under } from "./disk.ts";
import { gitFolderOf } from "./nested.ts";
import type { Reader } from "./reader.ts";
import type { IndexEntry, Known, RawPath, State, Version } from "./state.ts";
import { SUBMODULE, sameVersion } from "./state.ts";

/** A state, ready to be asked about any path. */
export interface View {
  state: State;
  file(path: RawPath): Known;
  /** What the commit that was checked out has. */
  committed(path: RawPath): Known;
  index(path: RawPath): IndexEntry[] | undefined;
}

export function viewOf(reader: Reader, state: State): View {
  const files = new Map(state.files);
  const staged = new Map(state.staged);
  const heads = new Map(state.nested);
  const isSkipped = under(state.skipped.map(({ path }) => path));
  const inTree = (path: RawPath) => (state.head ? reader.trees.fileIn(state.head, path) : null);

  function committed(path: RawPath): Known {
    let folder = heads.size ? parentOf(path) : "";
    while (folder && !heads.has(folder)) folder = parentOf(folder);
    const head = heads.get(folder);
    if (head === "") return null;
    const version = head ? reader.treesAt(folder)?.fileIn(head, path.slice(folder.length + 1)) : inTree(path);
    return version?.mode === SUBMODULE ? null : version;
  }

  return {
    state,
    committed,
    file(path) {
      if (files.has(path)) return files.get(path);
      return state.partial || isSkipped(path) || gitFolderOf(path) ? undefined : committed(path);
    },
    index(path) {
      if (staged.has(path)) return staged.get(path);
      const version = inTree(path);
      return version === null ? [] : version && [{ ...version, stage: 0 }];
    },
  };
}

export function sameEntries(a: IndexEntry[] | undefined, b: IndexEntry[] | undefined): boolean {
  const text = (entries?: IndexEntry[]) => entries?.map(({ oid, mode, stage }) => `${oid} ${mode} ${stage}`).join();
  return text(a) === text(b);
}

/** Equal, or as equal as a checkout that converts line endings leaves them. */
export function sameText(reader: Reader, a: Known, b: Known): boolean {
  if (!a || !b) return a === b;
  const text = ({ oid }: Version) => reader.content(oid)?.toString("latin1").replaceAll("\r\n", "\n") ?? oid;
  return a.oid === b.oid || text(a) === text(b);
}

export function isCommitted(reader: Reader, view: View, path: RawPath): boolean {
  return sameText(reader, view.file(path), view.committed(path));
}

export function changedByCommits(reader: Reader, a: View, b: View): RawPath[] {
  return reader.trees.changedBetween(a.state.head, b.state.head);
}

export function uncommittedIn(...views: View[]): RawPath[] {
  return [...new Set(views.flatMap(({ state }) => state.files.map(([path]) => path)))];
}

/** Every path at which the two are known to differ. */
export function differingPaths(reader: Reader, a: View, b: View): RawPath[] {
  const differ = (left: Known, right: Known) => left !== undefined && right !== undefined && !sameVersion(left, right);
  const paths = new Set([...uncommittedIn(a, b), ...changedByCommits(reader, a, b)]);
  return [...paths].filter((path) => differ(a.file(path), b.file(path))).sort();
}
