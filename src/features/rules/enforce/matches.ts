import { matchUnderTimeLimit } from "../../../checks/match.ts";
import { type Act, keyOfAct, type Rule, type Situation } from "../../../checks/rule.ts";
import { commandText, type SimpleCommand } from "../../../model/command.ts";
import type { Finding } from "../../../model/finding.ts";
import { groupBy } from "../../../model/lazy.ts";
import { SECOND, steadyMs } from "../../../model/time.ts";
import { isLargeEdit, type Judgement } from "../../../session/judge.ts";
import type { SessionState } from "../../../session/state.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { TOO_SLOW } from "../../../shell/scope.ts";
import { sessionKey } from "../../../store/journal.ts";
import { logError } from "../../../store/logs.ts";
import type { Shards } from "../../../store/shards.ts";
import { clip, listSome } from "../../../text/plain.ts";
import { isLargeLine, tooLarge } from "../../guard/index.ts";
import { openRules } from "../sources.ts";
import { actsOf } from "./acts.ts";

/** A team rule or an instinct that applies to a call. */
export interface Match {
  rule: Rule;
  act: Act;
  /** The call does as the rule says. */
  followed: boolean;
}

export interface Surroundings {
  situation: Situation;
  /** The whole command line. */
  commands?: readonly SimpleCommand[];
  /** There are so many or such long acts that even a rule without patterns could be slow. */
  isLarge?: boolean;
  session?: string;
  state(): SessionState;
}

/** The rules that are stored under the acts' keys and hold in this session, each with its acts. The user's own come first. */
function candidatesFor(acts: readonly Act[], sources: readonly Shards[], session = ""): Map<Rule, Act[]> {
  const byKey = [...groupBy(acts, keyOfAct)];
  const pairs = sources.flatMap((shards) =>
    byKey.flatMap(([key, group]) => (shards.get<Rule[]>(key) ?? []).map((rule): [Rule, Act[]] => [rule, group])),
  );
  return new Map(pairs.filter(([rule]) => !rule.session || rule.session === sessionKey(session)));
}

async function isFollowed(
  rule: Rule,
  act: Act,
  { commands = [], state }: Surroundings,
  root: string,
): Promise<boolean> {
  if (!rule.when.require) return Boolean(rule.obeyed);
  const line = act.kind === "milestone" && act.command ? commands.slice(0, commands.indexOf(act.command) + 1) : [];
  return (await import("./requirement.ts")).isMet(rule.when.require, state().passed, line, root);
}

/** A team rule keeps quiet when the instinct that it was shared from says as much. */
function isSaidByTwin({ rule }: Match, matches: readonly Match[]): boolean {
  return matches.some(
    ({ rule: other, followed }) =>
      other.twin === rule.id && !followed && (other.action === "deny" || other.action === rule.action),
  );
}

export async function matchUserRules(
  { project, notices }: Workspace,
  sources: readonly Shards[],
  acts: readonly Act[],
  around: Surroundings,
): Promise<Match[]> {
  const candidates = candidatesFor(acts, sources, around.session);
  if (!candidates.size) return [];
  const { matched, tooSlow } = matchUnderTimeLimit(candidates, around.situation, around.isLarge);
  if (tooSlow.length) {
    const ids = listSome([...new Set(tooSlow.map(({ id }) => clip(id, 60)))]);
    const text = `the check of ${ids} took too long, so it was skipped for a call. Simplify its patterns.`;
    logError(project, "rules", text);
    notices.push({ key: `slow ${tooSlow[0]?.id}`, text });
  }

  const matches: Match[] = [];
  const seen = new Set<string>();
  const deadline = steadyMs() + SECOND;
  for (const { rule, act } of matched) {
    // A rule that is stored under several keys is read once for each.
    const name = `${rule.id} ${rule.obeyed}`;
    if (seen.has(name) || around.state().mutedRules.includes(rule.id)) continue;
    seen.add(name);
    const followed = steadyMs() < deadline && (await isFollowed(rule, act, around, project.root));
    matches.push({ rule, act, followed });
  }
  const twins = matches.filter(({ rule }) => rule.twin);
  return matches.filter((match) => !isSaidByTwin(match, twins));
}

export function subjectOf(act: Act): string {
  if (act.kind === "file") return `${act.op} ${act.path}`;
  return act.command ? commandText(act.command) : "the end of the turn";
}

function targetOf(act: Act): string {
  if (act.kind === "file") return act.path;
  return act.kind === "milestone" ? act.name : act.command.program;
}

export function adviceOf({ when: { require }, instead }: Rule): string | undefined {
  const run = /^(?:test|lint|build)$/.test(require ?? "") ? `a ${require} run` : `\`${require}\``;
  if (require) return `Get ${run} to pass first, with no pipe to hide its exit code`;
  return instead && (/^[A-Z]/.test(instead) ? instead.replace(/\.$/, "") : `Use \`${instead}\``);
}

function findingOf({ rule, act, followed }: Match): Finding[] {
  if (followed || rule.action === "remind") return [];
  return [
    {
      verdict: rule.action,
      rule: rule.id,
      target: targetOf(act),
      subject: subjectOf(act),
      reason: rule.reason,
      advice: adviceOf(rule),
      byUser: true,
    },
  ];
}

export async function judgeByRules(judgement: Judgement, workspace: Workspace): Promise<void> {
  const { call, commands, checkout, findings, rules = () => openRules(workspace) } = judgement;
  const sources = findings.some(({ rule }) => rule === "too-large") ? [] : await rules();
  if (!sources.length) return;
  const isLarge = isLargeEdit(call) || isLargeLine(commands);
  const acts = checkout.inTime(isLarge, () => actsOf(judgement, workspace.project, sources), { anew: true });
  if (!acts) findings.push(...tooLarge("", TOO_SLOW));
  judgement.matches = await matchUserRules(workspace, sources, acts?.value ?? [], { ...judgement, isLarge });
  findings.push(...judgement.matches.flatMap(findingOf));
}
