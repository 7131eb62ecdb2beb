import { FileProblem } from "../model/problem.ts";
import { readText } from "./files.ts";
import { isWithin, realPath } from "./paths.ts";
import type { Project } from "./project.ts";

/** A team file comes with any clone, so it must not lead to the user's other files, or into .git. */
export function confine({ root, personal, repository }: Project, file: string): string {
  const real = realPath(file);
  if (!isWithin(root, real) || isWithin(repository?.commonDir ?? personal, real)) {
    throw new FileProblem({ file, message: "leads outside the project, so it is not used" });
  }
  return real;
}

/** With `markdown`, a link must lead to Markdown too: `notes.md` could point at the project's `.env`. */
export function readTeamFile(
  project: Project,
  file: string,
  { markdown = /\.md$/i.test(file) } = {},
): string | undefined {
  const real = confine(project, file);
  if (markdown && !/\.(?:md|markdown|mdc)$/i.test(real))
    throw new FileProblem({ file, message: "is not a Markdown file" });
  return readText(real);
}
