import { join } from "node:path";
import { statOf } from "../../store/files.ts";
import { askGit, type GitOptions, git, gitBytes } from "../../store/git.ts";
import type { Project } from "../../store/project.ts";
import { byPath, joinFields, splitFields } from "./disk.ts";
import { linesOf, PATIENT } from "./private-git.ts";
import type { IndexEntry, RawPath, Stash, State, Tips, Version } from "./state.ts";

export interface RawChange {
  path: RawPath;
  status: string;
  from: Version;
  to: Version;
}

/** Reads the `--raw -z` output of git's diff commands. */
export function parseChanges(output: Buffer): RawChange[] {
  const fields = splitFields(output);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [fromMode = "", toMode = "", from = "", to = "", status = ""] = (fields[2 * index] ?? "").slice(1).split(" ");
    return {
      path: fields[2 * index + 1] ?? "",
      status,
      from: { oid: from, mode: Number.parseInt(fromMode, 8) },
      to: { oid: to, mode: Number.parseInt(toMode, 8) },
    };
  });
}

/** A line for `git update-index --index-info`. */
export function indexLine(path: RawPath, { mode, oid }: Version, stage = 0): string {
  return `${mode.toString(8)} ${oid} ${stage}\t${path}`;
}

function readStashes(root: string): Stash[] {
  const log = git(root, ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"]);
  return linesOf(log).map((line) => ({
    oid: line.slice(0, line.indexOf(" ")),
    message: line.slice(line.indexOf(" ") + 1),
  }));
}

export function readTips({ root, repository }: Project): { tips: Tips; remotes: string[] } {
  const tips: Tips = { head: undefined, branch: undefined, branches: [], stashes: [] };
  const remotes: string[] = [];
  if (!repository) return { tips, remotes };
  const format = "--format=%(HEAD)%(objectname) %(refname)";
  for (const line of linesOf(git(root, ["for-each-ref", format, "refs/heads", "refs/remotes", "refs/stash"]))) {
    const [oid = "", ref = ""] = line.slice(1).split(" ");
    const name = ref.slice("refs/heads/".length);
    if (ref === "refs/stash") tips.stashes = readStashes(root);
    else if (ref.startsWith("refs/heads/")) tips.branches.push([name, oid]);
    else remotes.push(oid);
    if (line.startsWith("*")) [tips.head, tips.branch] = [oid, name];
  }
  tips.head ??= askGit(root, ["rev-parse", "--quiet", "--verify", "HEAD"]);
  return { tips, remotes };
}

/** Compares the index with a tree alone, which reads no file and so runs no filter. */
export function readStaged(project: Project, head: string | undefined, options: GitOptions): State["staged"] {
  const { root, repository } = project;
  if (!repository) return [];
  const staged = new Map<RawPath, IndexEntry[]>();
  const compare = ["diff-index", "--cached", "--raw", "-z", "--no-renames", "--ita-invisible-in-index"];
  const changes = head ? parseChanges(gitBytes(root, [...compare, head, "--"], options)) : [];
  for (const { path, to } of changes) staged.set(path, to.mode ? [{ ...to, stage: 0 }] : []);
  if (!head || changes.some(({ status }) => status === "U")) {
    for (const line of splitFields(gitBytes(root, ["ls-files", "-z", head ? "--unmerged" : "--stage"], options))) {
      const tab = line.indexOf("\t");
      const [mode = "", oid = "", stage] = line.slice(0, tab).split(" ");
      const path = line.slice(tab + 1);
      staged.set(path, [...(staged.get(path) ?? []), { oid, mode: Number.parseInt(mode, 8), stage: Number(stage) }]);
    }
  }
  return byPath(staged);
}

/** The paths that git passes through a filter, such as Git LFS, so that their blobs are not their bytes. */
export function filteredAmong({ root }: Project, paths: readonly RawPath[]): Set<RawPath> {
  if (!paths.length) return new Set();
  const options = { ...PATIENT, input: joinFields(paths) };
  const fields = splitFields(gitBytes(root, ["check-attr", "-z", "--stdin", "filter"], options));
  return new Set(fields.filter((_, index) => index % 3 === 0 && !fields[index + 2]?.startsWith("uns")));
}

/** The tracked files that a sparse checkout leaves off the disk. */
export function outsideSparseCheckout({ root, repository }: Project): Set<RawPath> {
  if (!repository || !statOf(join(repository.gitDir, "info", "sparse-checkout"))) return new Set();
  const lines = splitFields(gitBytes(root, ["ls-files", "-z", "-t"], PATIENT));
  return new Set(lines.flatMap((line) => (line.startsWith("S ") ? line.slice(2) : [])));
}
