import { basename, dirname, join, resolve } from "node:path";
import { faultIn } from "../../../checks/schema.ts";
import { FileProblem, type Problem } from "../../../model/problem.ts";
import { listFolder, statOf } from "../../../store/files.ts";
import { below } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";
import { readTeamFile } from "../../../store/team-file.ts";
import { parseYaml } from "../../../store/yaml.ts";
import { withLf } from "../../../text/plain.ts";
import { type TeamRule, TeamRuleFile, TeamRuleIndex } from "./schema.ts";

/** A `path` may be written from the rule's own folder, from `.ingrained` or from the project's root. */
function findDocument({ team, root }: Project, file: string, path: string): string {
  const places = [dirname(file), team, root].map((folder) => resolve(folder, path.replaceAll("\\", "/")));
  return places.find(statOf) ?? join(root, path);
}

function readDocument(project: Project, file: string, document: string, path: string): string {
  const text = readTeamFile(project, document, { markdown: true });
  if (text === undefined) throw new FileProblem({ file, message: `path: ${path} does not exist` });
  return text;
}

/** One rule file, or an index of many. Throws when the YAML is at fault; a rule whose Markdown is missing keeps its title and check. */
export function readRuleFile(project: Project, file: string): { rules: TeamRule[]; problems: Problem[] } {
  const source = readTeamFile(project, file) ?? "";
  const isIndex = /^index\.ya?ml$/i.test(basename(file));
  const entries = isIndex
    ? (parseYaml(file, source, TeamRuleIndex).rules ?? [])
    : [{ ...parseYaml(file, source, TeamRuleFile), name: undefined }];
  const problems: Problem[] = [];
  const rules = entries.map(
    ({ id, name, title, priority = "SHOULD", scope = "all", text = "", path, check }): TeamRule => {
      const document = path && findDocument(project, file, path);
      let body = text;
      try {
        if (path && document) body = `${text}\n\n${readDocument(project, file, document, path)}`;
      } catch (error) {
        if (!(error instanceof FileProblem)) throw error;
        problems.push(error.problem);
      }
      const fault = check && faultIn(check);
      if (fault) problems.push({ file, message: `the check of ${id} is off: ${fault}` });
      return {
        id,
        title: title ?? name ?? id,
        priority,
        scope,
        text: withLf(body).trim(),
        file,
        document,
        check: fault ? undefined : check,
      };
    },
  );
  return { rules, problems };
}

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
