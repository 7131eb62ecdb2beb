import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { slugOf } from "../../instincts/headline.ts";
import { UserError } from "../../model/problem.ts";
import type { TeamRule } from "../../model/team-rule.ts";
import { fingerprint, oneLine } from "../../model/text.ts";
import { teamRulesFolder } from "../../rules/team-folder.ts";
import { statOf } from "../../store/files.ts";
import { type Project, projectPath } from "../../store/project.ts";
import { redact } from "../../store/redact.ts";
import { writeAsOwner } from "../../store/root.ts";
import { confine } from "../../store/team-file.ts";

/** Never replaces a file. Returns its path from the project's root. */
export function writeRuleFile(project: Project, name: string, content: string): string {
  const file = confine(project, join(teamRulesFolder(project), `${name}.yaml`));
  if (statOf(file)) throw new UserError(`${file} exists already.`, "Edit that file to change the rule.");
  writeAsOwner(file, () => writeFileSync(file, content, { flag: "wx" }));
  return projectPath(project, file);
}

/** `seed` goes into the name, so that two people who share a rule on two branches never write the same file. */
export function addTeamRule(
  project: Project,
  { text, priority, scope, check, seed }: Pick<TeamRule, "text" | "priority" | "scope" | "check"> & { seed: string },
): { id: string; file: string } {
  const wording = redact(text);
  const id = `${slugOf(wording)}-${fingerprint(seed).slice(-4)}`;
  const rule = { id, title: oneLine(wording, 70).replace(/\.$/, ""), priority, scope, text: wording, check };
  return { id, file: writeRuleFile(project, id, stringify(rule, { lineWidth: 0 })) };
}
