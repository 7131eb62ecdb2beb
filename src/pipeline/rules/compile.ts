import type { Problem } from "../../model/problem.ts";
import type { TeamRule } from "../../model/team-rule.ts";
import { fingerprint } from "../../model/text.ts";
import { type Rule, shardRules } from "../../rules/rule.ts";
import { compileTeamRule, readTeamRules, summaryOf } from "../../rules/team-index.ts";
import { injectionRisk } from "../../skills/injection.ts";
import { type Project, projectPath } from "../../store/project.ts";
import type { Shards } from "../../store/shards.ts";

/** A team rule as it is given at the start of a session. */
export type Briefing = Pick<TeamRule, "id" | "scope" | "priority"> & { text: string };

/** What every hook reads of the rules. */
export interface Summary {
  count: number;
  /** Changes with the commands that they would have the agent run. */
  commandsKey: string;
  problems: Problem[];
}

const SUMMARY_LENGTH = 300;
const FEW_FILES = 10;

function prepare(project: Project, rule: TeamRule): { check?: Rule; briefing?: Briefing; problem?: Problem } {
  const { id, scope, priority, file, document, check } = rule;
  const risk = injectionRisk([id, rule.title, rule.text, check?.instead, check?.when.require].join("\n"));
  if (risk) {
    // The check can only tighten, so it stays in force without its words.
    const wordless = {
      ...rule,
      id: id.replace(/[^\w.-]/g, "").slice(0, 40),
      check: check && !injectionRisk(check.when.require ?? "") ? { ...check, instead: undefined } : undefined,
    };
    return {
      check: compileTeamRule(wordless, "see `ingrained rules list`."),
      problem: { file, message: `its text is held back from the agent: ${risk}` },
    };
  }
  const summary = summaryOf(rule, SUMMARY_LENGTH);
  const more = document && summary.endsWith("…") ? ` (all of it: ${projectPath(project, document)})` : "";
  // A rule with a check is given when it applies.
  const isBriefed = priority !== "MAY" && (!check || check.when.before);
  return {
    check: compileTeamRule(rule, summary),
    briefing: isBriefed ? { id, scope, priority, text: `- ${priority}: ${summary}${more}` } : undefined,
  };
}

/** What a rule's words tell the agent to run. */
function commandsToRun(text: string): string[] {
  const orders = text.matchAll(/(never |not |n't |avoid )?\b(?:run|execut|call|invok|sourc)\w*[^`.]{0,30}`([^`]+)`/gi);
  return [...orders].flatMap(([, isForbidden, command]) => (isForbidden ? [] : (command ?? [])));
}

export function compileTeamRules(project: Project, previous: Shards | undefined): Record<string, unknown> {
  const { rules, prepared, problems, sources } = readTeamRules(project, previous?.get("rules") ?? [], (rule) =>
    prepare(project, rule),
  );
  const checks = prepared.flatMap(({ check }) => check ?? []);
  const briefings = prepared.flatMap(({ briefing }) => briefing ?? []);
  const inChecks = checks.flatMap(({ when, instead }) => [when.require ?? [], instead ?? []].flat());
  const inWords = [...briefings.map(({ text }) => text), ...checks.map(({ reason }) => reason)].flatMap(commandsToRun);
  const commands = [...new Set([...inChecks, ...inWords])];
  const summary: Summary = {
    count: rules.length,
    commandsKey: fingerprint(commands.toSorted().join("\n")),
    problems: [...problems, ...prepared.flatMap(({ problem }) => problem ?? [])],
  };
  return {
    rules,
    summary,
    commands,
    sources,
    fewSources: Object.keys(sources).length <= FEW_FILES ? sources : {},
    briefings,
    ...shardRules(checks),
  };
}
