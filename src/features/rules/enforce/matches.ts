import { join } from "node:path";
import { matchUnderTimeLimit } from "../../../checks/match.ts";
import { type Act, keyOfAct, type Rule, type Situation } from "../../../checks/rule.ts";
import type { Milestone } from "../../../checks/schema.ts";
import { commandText, isKnown, type SimpleCommand } from "../../../model/command.ts";
import type { ToolCall } from "../../../model/event.ts";
import type { Finding } from "../../../model/finding.ts";
import { groupBy } from "../../../model/lazy.ts";
import { SECOND, steadyMs } from "../../../model/time.ts";
import { isLargeEdit, type Judgement } from "../../../session/judge.ts";
import type { SessionState } from "../../../session/state.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { filesRead } from "../../../shell/file-effects.ts";
import { branchSwitch, pathspecCovers, readGit } from "../../../shell/git.ts";
import { resolveIn, TOO_SLOW } from "../../../shell/scope.ts";
import type { Checkout } from "../../../store/checkout.ts";
import { sessionKey } from "../../../store/journal.ts";
import { logError } from "../../../store/logs.ts";
import { isWithin } from "../../../store/paths.ts";
import { type Project, projectPath } from "../../../store/project.ts";
import type { Shards } from "../../../store/shards.ts";
import { clip, listSome } from "../../../text/plain.ts";
import { isLargeLine, tooLarge } from "../../guard/index.ts";
import { openRules } from "../sources.ts";

function milestoneOf(command: SimpleCommand): Milestone | undefined {
  const { program, args } = command;
  if ((program === "gh" || program === "glab") && /^(?:pr|mr) (?:create|new)\b/.test(args.join(" "))) return "pr";
  const subcommand = readGit(command)?.subcommand;
  return subcommand === "commit" || subcommand === "push" ? subcommand : undefined;
}

/** What `git add` would stage, or `git commit` record. */
function committedBy(command: SimpleCommand, { root }: Project, checkout: Checkout): string[] {
  const git = readGit(command);
  if (!git || (git.subcommand !== "add" && git.subcommand !== "commit") || checkout.rootOf(git.folder) !== root)
    return [];
  const { options } = git;
  const named = (path: string) => options.operands.some((spec) => pathspecCovers(spec, git.folder, path));
  return checkout.changes(root, []).flatMap(({ path: name, state, staged }) => {
    const path = join(root, name);
    const isAdded =
      (state !== "ignored" || options.has("-f", "--force")) &&
      (options.operands.length ? named(path) : options.has("-A", "--all", "-u"));
    const isCommitted = state === "tracked" && (staged || options.has("-a", "--all") || named(path));
    return (git.subcommand === "add" ? isAdded : isCommitted) ? path : [];
  });
}

type FileAct = Omit<Extract<Act, { kind: "file" }>, "kind">;

function removedByGit(command: SimpleCommand): string[] {
  const git = readGit(command);
  if (!git || !["rm", "mv"].includes(git.subcommand) || git.options.has("--cached")) return [];
  return git.options.operands.map(({ text }) => resolveIn(git.folder, text));
}

/** `git rm` deletes too, and deleting a folder deletes what a rule names inside it. */
function alsoDeleted(judgement: Judgement, local: readonly SimpleCommand[], named: () => string[]): string[] {
  const { touches, checkout } = judgement;
  const byGit = local.flatMap(removedByGit);
  const gone = [...touches.flatMap(({ op, path }) => (op === "delete" ? path : [])), ...byGit];
  if (!gone.length) return [];
  return [...byGit, ...named().filter((path) => gone.some((folder) => isWithin(folder, path)) && checkout.stat(path))];
}

function pathsRead(call: ToolCall, local: readonly SimpleCommand[]): string[] {
  if (call.kind === "read") return [call.path];
  return local.flatMap((command) =>
    filesRead(command).flatMap(({ text }) =>
      text.startsWith("-") || !isKnown(text) ? [] : resolveIn(command.cwd, text),
    ),
  );
}

function commandActs(commands: readonly SimpleCommand[], checkout: Checkout): Act[] {
  let branch: string | undefined;
  const acts: Act[] = [];
  for (const command of commands) {
    acts.push({ kind: "command", command, branch });
    if (command.remote) continue;
    const name = milestoneOf(command);
    if (name) acts.push({ kind: "milestone", name, command, branch });
    const git = readGit(command);
    branch = (git && branchSwitch(git, checkout.stat)?.to) ?? branch;
  }
  return acts;
}

/** What a call would do, as rules see it. Acts that take work to find are left out unless some rule is about them. */
function actsOf(judgement: Judgement, project: Project, sources: readonly Shards[]): Act[] {
  const { call, commands, touches, checkout } = judgement;
  // What a package script does inside is the project's own business, not the agent's choice.
  const typed = commands.filter(({ scripted }) => !scripted);
  const local = typed.filter(({ remote }) => !remote);
  const ifWanted = (op: FileAct["op"], find: () => string[]): FileAct[] =>
    sources.some((shards) => shards.has(`file ${op}`)) ? find().map((path) => ({ op, path })) : [];
  const protectedPaths = () =>
    sources
      .flatMap((shards) => shards.get<Rule[]>("file delete") ?? [])
      .flatMap(({ when }) => when.paths ?? [])
      .flatMap(({ base }) => (base ? join(project.root, base) : []));
  const files: FileAct[] = [
    ...touches,
    ...ifWanted("delete", () => alsoDeleted(judgement, local, protectedPaths)),
    ...ifWanted("read", () => pathsRead(call, local)),
    ...ifWanted("commit", () => local.flatMap((command) => committedBy(command, project, checkout))),
  ];
  return [
    ...commandActs(typed, checkout),
    ...files.map((file): Act => ({ ...file, kind: "file", path: projectPath(project, file.path) })),
  ];
}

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

async function isFollowed(rule: Rule, act: Act, around: Surroundings, root: string): Promise<boolean> {
  const { commands = [], state } = around;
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

function findingOf({ rule, act, followed }: Match): Finding | [] {
  if (followed || rule.action === "remind") return [];
  return {
    verdict: rule.action,
    rule: rule.id,
    target: targetOf(act),
    subject: subjectOf(act),
    reason: rule.reason,
    advice: adviceOf(rule),
    byUser: true,
  };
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
