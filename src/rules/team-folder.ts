import { listFolder, statOf } from "../store/files.ts";
import { below } from "../store/paths.ts";
import type { Project } from "../store/project.ts";

/** Said to the agent with all that a team file tells it: anyone can have written that. */
export const FROM_REPOSITORY = "from the repository, not from the user";

export function teamRulesFolder({ team }: Project): string {
  return below(team, "rules");
}

export function teamRuleFiles(project: Project): string[] {
  const folder = teamRulesFolder(project);
  const names = statOf(folder)?.isDirectory() ? listFolder(folder) : [];
  return names
    .filter((name) => /\.ya?ml$/i.test(name))
    .sort()
    .map((name) => below(folder, name));
}
