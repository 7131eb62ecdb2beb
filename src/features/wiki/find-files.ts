import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { FileProblem, type Problem, UserError } from "../../model/problem.ts";
import { SECOND, withinTime } from "../../model/time.ts";
import { git } from "../../store/git.ts";
import { isWithin, pathWithin } from "../../store/paths.ts";
import type { Project } from "../../store/project.ts";
import { confine } from "../../store/team-file.ts";
import { KINDS, type Kind, startOf, type Wiki } from "./wiki.ts";

export interface SourceFile {
  kind: Kind;
  /** From the project's root, with links resolved. */
  path: string;
  /** The path below the fixed start of the glob that found it. */
  below: string;
}

const LIMIT_SECONDS = 5;

/** What git ignores is personal: it must not reach a committed page, and CI would not find it. */
function ignoredByGit({ root, repository }: Project): (path: string) => boolean {
  const listed = repository ? git(root, ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"]) : "";
  const ignored = new Set(listed.split("\0"));
  const isIgnored = (path: string): boolean =>
    ignored.has(path) || ignored.has(`${path}/`) || (path.includes("/") && isIgnored(posix.dirname(path)));
  return isIgnored;
}

/** Each file once, however many globs or links lead to it, in a fixed order. */
export function findSourceFiles({ project, folder, globs }: Wiki): { files: SourceFile[]; skipped: Problem[] } {
  const isIgnored = ignoredByGit(project);
  const files = new Map<string, SourceFile>();
  const skipped: Problem[] = [];
  for (const kind of KINDS) {
    const starts = globs[kind].map(startOf);
    const options = { cwd: project.root, expandDirectories: false, ignore: ["**/node_modules"] };
    const found = withinTime(LIMIT_SECONDS * SECOND, () => globSync(globs[kind], options))?.value;
    if (!found)
      throw new UserError(
        `wiki.${kind}: its globs take longer to search than the limit of ${LIMIT_SECONDS} s.`,
        "Write them with fewer wildcards.",
      );
    for (const file of found.sort()) {
      try {
        const real = confine(project, join(project.root, file));
        const path = pathWithin(project.root, real) as string;
        if (isWithin(folder, real) || files.has(path)) continue;
        if (isIgnored(file) || isIgnored(path)) throw new FileProblem({ file, message: "is ignored by git" });
        const start = starts.find((each) => file.startsWith(`${each}/`));
        files.set(path, { kind, path, below: start ? file.slice(start.length + 1) : file });
      } catch (error) {
        if (!(error instanceof FileProblem)) throw error;
        skipped.push({ ...error.problem, file });
      }
    }
  }
  return { files: [...files.values()], skipped };
}
