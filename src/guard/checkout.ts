import { lstatSync, type Stats } from "node:fs";
import { lazyBy } from "../model/lazy.ts";
import { SECOND } from "../model/time.ts";
import { listFolder } from "../store/files.ts";
import { askGit, type GitOptions, git } from "../store/git.ts";
import { realPath } from "../store/paths.ts";
import { currentBranch, findRepository } from "../store/project.ts";

/** A file, or for `ignored` also a whole folder, that differs from what git has committed. */
export interface Change {
  /** From the repository's root. */
  path: string;
  state: "tracked" | "untracked" | "ignored";
  staged: boolean;
  /** The file on disk differs from the index. */
  unstaged: boolean;
  conflicted: boolean;
}

/** The guard's read-only view of the disk and of git. Nothing is looked up until it is asked for. */
export interface Checkout {
  /** Does not follow a link at the end of the path. */
  stat(path: string): Stats | undefined;
  realPath(path: string): string;
  list(folder: string): string[];
  /** The root of the worktree that holds a path. */
  rootOf(path: string): string | undefined;
  branch(folder: string): string | undefined;
  /** With `collapsed`, an untracked folder is one entry that ends in a slash. */
  changes(root: string, paths: readonly string[], options?: { collapsed?: boolean }): Change[];
  /** Undefined when git says no. Throws when it cannot answer. */
  git(root: string, args: readonly string[], input?: string): string | undefined;
  /** Empty when git says no. */
  gitLines(root: string, args: readonly string[]): string[];
}

const TIME_FOR_GIT = 8 * SECOND;
const MOST_PATHSPECS = 200;
const STATE_OF_MARK: Record<string, Change["state"]> = { "?": "untracked", "!": "ignored" };

function readChange(line: string): Change[] {
  const [index = "", tree = ""] = line;
  const state = STATE_OF_MARK[index] ?? "tracked";
  const conflicted = index === "U" || tree === "U" || (index === tree && "AD".includes(index));
  const [staged, unstaged] = [!" D".includes(index), !" D".includes(tree)];
  // A deleted file is no loss: git still has it.
  return line && (staged || unstaged) ? [{ path: line.slice(3), state, staged, unstaged, conflicted }] : [];
}

function quietly<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function openCheckout(): Checkout {
  const deadline = Date.now() + TIME_FOR_GIT;
  const limits = (input?: string): GitOptions => ({ input, timeoutMs: deadline - Date.now() });
  const repositoryAt = lazyBy(findRepository);
  const status = lazyBy((key) => {
    const [root = "", untracked, ...paths] = key.split("\0");
    const flags = ["--porcelain", "-z", "--no-renames", "--ignored=matching", `--untracked-files=${untracked}`];
    // Settings can hide a submodule's changes, but do not protect them.
    return git(root, ["status", ...flags, "--ignore-submodules=none", "--", ...paths], limits())
      .split("\0")
      .flatMap(readChange);
  });
  return {
    stat: lazyBy((path) => quietly(() => lstatSync(path, { throwIfNoEntry: false }))),
    realPath: lazyBy(realPath),
    list: (folder) => quietly(() => listFolder(folder)) ?? [],
    rootOf: (path) => repositoryAt(path)?.root,
    branch: (folder) => currentBranch(repositoryAt(folder)),
    changes(root, paths, { collapsed } = {}) {
      const pathspecs = paths.length > MOST_PATHSPECS || paths.includes("") ? [] : paths;
      return status([root, collapsed ? "normal" : "all", ...pathspecs].join("\0"));
    },
    git: (root, args, input) => askGit(root, args, limits(input)),
    gitLines: (root, args) => askGit(root, args, limits())?.split("\n").filter(Boolean) ?? [],
  };
}
