import { groupBy } from "../model/group.ts";
import { FileProblem, type Problem } from "../model/problem.ts";
import type { TeamRule } from "../model/team-rule.ts";
import { oneLine } from "../model/text.ts";
import { timeForFiles } from "../model/time-limit.ts";
import { stampOf } from "../store/cache.ts";
import type { Project } from "../store/project.ts";
import { excerpt } from "../store/redact.ts";
import { actionOf, compileRule } from "./compile.ts";
import type { Rule } from "./rule.ts";
import { readRuleFile } from "./team-file.ts";
import { FROM_REPOSITORY, teamRuleFiles, teamRulesFolder } from "./team-folder.ts";

export interface TeamRules<T> {
  rules: TeamRule[];
  /** What `prepare` made of each rule. */
  prepared: T[];
  problems: Problem[];
  /** The stamp of every file that was read. */
  sources: Record<string, string>;
}

const MOST_FILES = 2000;
const MOST_CHARACTERS = 8 * 1024 * 1024;

/** A check is stored once for each program that it names. */
function sizeOf({ text, check }: TeamRule): number {
  return text.length + JSON.stringify(check ?? "").length * [check?.when.program].flat().length;
}

/** A file that no longer parses keeps the rules that it had in `lastGood`. `prepare` counts towards a file's time. */
export function readTeamRules<T>(
  project: Project,
  lastGood: readonly TeamRule[],
  prepare: (rule: TeamRule) => T,
): TeamRules<T> {
  const { rules, prepared, problems, sources }: TeamRules<T> = { rules: [], prepared: [], problems: [], sources: {} };
  const files = teamRuleFiles(project);
  if (files.length > MOST_FILES)
    problems.push({ file: teamRulesFolder(project), message: `only the first ${MOST_FILES} files are read` });
  const earlier = groupBy(lastGood, ({ file }) => file);
  const inTime = timeForFiles();
  let room = MOST_CHARACTERS;
  for (const file of files.slice(0, MOST_FILES)) {
    sources[file] = stampOf(file);
    try {
      const read = inTime(file, () => {
        const found = readRuleFile(project, file);
        const size = found.rules.reduce((sum, rule) => sum + sizeOf(rule), 0);
        if (size > room) throw new FileProblem({ file, message: "would take the team's rules past the limit of 8 MB" });
        return { ...found, size, prepared: found.rules.map(prepare) };
      });
      room -= read.size;
      rules.push(...read.rules);
      prepared.push(...read.prepared);
      problems.push(...read.problems);
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      rules.push(...(earlier.get(file) ?? []));
      prepared.push(...(earlier.get(file) ?? []).map(prepare));
      problems.push(error.problem);
    }
  }
  const firstWithId = new Map<string, TeamRule>();
  for (const rule of rules) {
    if (rule.document) sources[rule.document] = stampOf(rule.document);
    const first = firstWithId.get(rule.id.toLowerCase());
    if (first) problems.push({ file: rule.file, message: `the id "${rule.id}" is also used in ${first.file}` });
    else firstWithId.set(rule.id.toLowerCase(), rule);
  }
  return { rules, prepared, problems, sources };
}

/** The rule in one line: its own text if that is short, else its title and the start of its text. */
export function summaryOf({ id, title, text }: TeamRule, length: number): string {
  const prose = text
    .replace(/^---\n[\s\S]*?\n---\n/, "")
    .replace(/^#+ .*$/gm, "")
    .trim();
  const titled =
    title === id || prose.toLowerCase().includes(title.toLowerCase().replace(/[.…]$/, ""))
      ? prose
      : `${title}: ${prose}`;
  return oneLine(excerpt(prose ? titled : title, length * 8), length);
}

const ACTOR_OF_SCOPE = { agents: "subagent", orchestrator: "main" } as const;

/** MUST stops and SHOULD reminds, unless the check asks for less. MAY is never checked. */
export function compileTeamRule(rule: TeamRule, summary: string): Rule | undefined {
  const { id, check, priority, scope } = rule;
  if (!check || priority === "MAY") return undefined;
  const action = priority === "SHOULD" ? "remind" : actionOf(check);
  const actor = scope === "all" ? check.when.actor : ACTOR_OF_SCOPE[scope];
  return compileRule(
    { ...check, when: { ...check.when, actor } },
    { id, source: "team", action, reason: `[${FROM_REPOSITORY}] Team rule ${id} (${priority}): ${summary}` },
  );
}
