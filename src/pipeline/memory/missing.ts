import { basename, dirname, join } from "node:path";
import { referencesIn } from "../../memory/references.ts";
import { lazy, lazyBy } from "../../model/lazy.ts";
import { steadyMs } from "../../model/time.ts";
import { readText, statOf } from "../../store/files.ts";
import { askGit } from "../../store/git.ts";
import type { Project } from "../../store/project.ts";
import { isRegenerable } from "../../store/regenerable.ts";

/** Past these, what an entry names is taken to be there. */
const LIMIT_MS = 2000;
const LONGEST_TEXT = 4000;

/** Looks in the worktree for what entries name. `watched` collects the paths on which its answers depend. */
export function openWorktree({ root, repository }: Project) {
  const watched = new Set<string>();
  const deadline = lazy(() => steadyMs() + LIMIT_MS);
  const inTime = () => steadyMs() < deadline();
  const exists = (path: string) => Boolean(watched.add(path) && statOf(path));
  // Entries often give only the end of a path. Git is asked only about those that are not found as written.
  const tracked = lazy(() => (repository && askGit(root, ["ls-files", "-z"])?.split("\0")) || []);
  const endingIn = (name: string) =>
    tracked().filter((path) => (name.endsWith("/") ? path.includes(`/${name}`) : path.endsWith(`/${name}`)));

  const scriptsOf = lazyBy((manifest): object | undefined => {
    try {
      return exists(manifest) ? (JSON.parse(readText(manifest) ?? "").scripts ?? {}) : undefined;
    } catch {
      return undefined;
    }
  });

  function lacksScript(name: string): boolean {
    const has = (manifest: string) => Object.hasOwn(scriptsOf(join(root, manifest)) ?? {}, name);
    if (!scriptsOf(join(root, "package.json")) || has("package.json")) return false;
    return !endingIn("package.json").some(has);
  }

  function lacksFile(name: string, memoryFile: string): boolean {
    if (
      isRegenerable(name, { ignored: false }) ||
      isRegenerable(name.split("/")[0] ?? "", { ignored: name.includes("/") })
    )
      return false;
    if (exists(join(root, name)) || exists(join(dirname(memoryFile), name))) return false;
    return !endingIn(name).some((path) => exists(join(root, path)));
  }

  return {
    watched,
    /** What `text` names that is gone. `seen` are the files that it is known to have named rightly. */
    missingFrom(text: string, memoryFile: string, seen: readonly string[] = []): string[] {
      if (!inTime()) return [];
      const { files, doubtful, scripts } = referencesIn(text.slice(0, LONGEST_TEXT));
      const named = [
        ...files.filter((name) => repository || name !== basename(name)),
        ...[...files, ...doubtful].filter((name) => seen.includes(name)),
      ];
      return [
        ...[...new Set(named)].filter((name) => inTime() && lacksFile(name, memoryFile)),
        ...scripts.filter(lacksScript).map((name) => `the package script "${name}"`),
      ];
    },
  };
}

export type Worktree = ReturnType<typeof openWorktree>;
