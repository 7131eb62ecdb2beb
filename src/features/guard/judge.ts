import { join } from "node:path";
import type { Rule, Situation } from "../../checks/rule.ts";
import { isKnown, type SimpleCommand } from "../../model/command.ts";
import type { Agent, ToolCall } from "../../model/event.ts";
import type { Finding } from "../../model/finding.ts";
import type { Entry } from "../../model/journal.ts";
import { lazy } from "../../model/lazy.ts";
import { steadyMs } from "../../model/time.ts";
import { isWatched } from "../../session/approvals/watch.ts";
import { diskView } from "../../session/disk-view.ts";
import { callDigest } from "../../session/results.ts";
import type { SessionState } from "../../session/state.ts";
import type { Workspace } from "../../session/workspace.ts";
import { analyse, analyseInFull, type ShellOptions, TIME_LIMIT } from "../../shell/analyse.ts";
import { isReadOnly } from "../../shell/file-use.ts";
import { TOO_SLOW } from "../../shell/scope.ts";
import { attempt, logError } from "../../store/logs.ts";
import { RUNTIME_ROOT } from "../../store/runtime.ts";
import { openShards, type Shards } from "../../store/shards.ts";
import { oneLine } from "../../text/plain.ts";
import { excerpt } from "../../text/redact.ts";
import { actsOf } from "../rules/enforce/acts.ts";
import { findingOf, type Match, matchUserRules } from "../rules/enforce/matches.ts";
import { assessShell, isLargeLine, tooLarge, unreadable } from "./assess-shell.ts";
import { isPolling, repeatedFailure, turnLimit } from "./breakers.ts";
import type { CodedFinding } from "./coded-rules.ts";
import { type Assessment, type GuardContext, guardContextOf, situationOf } from "./context.ts";

const MOST_NAMES = 10;

/** The variables that a command only reads, and that an earlier call of its session exported. */
export function exportedEarlier(text: string, options: ShellOptions, history: () => Entry[]): Record<string, string> {
  const read = new Set([...text.slice(0, 10_000).matchAll(/\$\{?([A-Za-z_]\w*)/g)].map(([, name = ""]) => name));
  const unset = [...read].filter((name) => !options.env?.[name] && !new RegExp(`(?<![\\w{$])${name}\\b`).test(text));
  return Object.fromEntries(
    unset.slice(0, MOST_NAMES).flatMap((name) => {
      const exports = new RegExp(`\\bexport\\b.*\\b${name}=`);
      const commands = history().flatMap((entry) => (entry.type === "result" && entry.command) || []);
      const earlier = commands.findLast((command) => exports.test(command));
      const value = earlier && analyse(`${earlier}\n: "$${name}"`, options).commands.at(-1)?.args[0];
      return value && isKnown(value) ? [[name, value]] : [];
    }),
  );
}

export interface Call {
  call: ToolCall;
  cwd: string;
  agent?: Agent;
  session?: string;
  /** In place of the branch that is checked out. */
  branch?: string;
  state(): SessionState;
}

export interface Judgement extends Assessment {
  commands: SimpleCommand[];
  matches: Match[];
}

type Assessed = Omit<Judgement, "matches">;

const packs = lazy(() => openShards(join(RUNTIME_ROOT, "dist", "lib", "packs.shards")));
const NOTHING: Assessed = { findings: [], losses: [], touches: [], commands: [] };

const isLargeEdit = (call: ToolCall) =>
  call.kind === "edit" && (call.changes.length > 20 || call.changes.some(({ path }) => path.length > 1000));

async function assess(
  workspace: Workspace,
  { call, cwd }: Call,
  context: GuardContext,
  situation: Situation,
): Promise<Assessed> {
  const onFailure = (error: unknown) => workspace.dryRun || logError(workspace.project, "guard", error);
  switch (call.kind) {
    case "shell": {
      const { command: text, dialect } = call;
      const options = { cwd, env: workspace.env, dialect, disk: diskView(), deadline: steadyMs() + TIME_LIMIT };
      const packRules = (key: string) => packs().get<Rule[]>(key) ?? [];
      const assessWith = async (env: Workspace["env"]) => {
        const analysis = await analyseInFull(text, { ...options, env });
        if (analysis.unparsed) onFailure(`A command could not be parsed: ${text.slice(0, 2000)}`);
        const assessment = await assessShell(text, analysis, { ...context, situation, packRules, onFailure });
        return { ...assessment, commands: analysis.commands };
      };
      const afresh = await assessWith(options.env);
      if (afresh.findings.length || !/\$\{?[a-z_]/i.test(text) || afresh.commands.every(isReadOnly)) return afresh;
      // A shell that lives on between calls still has what they exported, so that reading is judged too.
      const exported = exportedEarlier(text, options, context.history);
      return Object.keys(exported).length
        ? { ...(await assessWith({ ...options.env, ...exported })), commands: afresh.commands }
        : afresh;
    }
    case "edit": {
      const { assessEdit } = await import("./assess-files.ts");
      const done = context.checkout.inTime(isLargeEdit(call), () => assessEdit(call.changes, context));
      return { ...NOTHING, ...(done?.value ?? { findings: tooLarge("", TOO_SLOW) }) };
    }
    case "read":
      return { ...NOTHING, findings: (await import("./assess-files.ts")).assessRead(call.path, context) };
    case "discard-worktree": {
      const { assessWorktreeDiscard } = await import("./git/weigh.ts");
      return { ...NOTHING, ...assessWorktreeDiscard(call.tool, call.forced, cwd, context) };
    }
    case "invalid": {
      const reason = `its input is not valid: ${call.problem}`;
      return {
        ...NOTHING,
        findings: [{ verdict: "deny", rule: "invalid-input", target: "", reason } satisfies CodedFinding],
      };
    }
    default:
      return NOTHING;
  }
}

function breakerFindings(
  { project, config, now }: Workspace,
  { call, session, state }: Call,
  commands: readonly SimpleCommand[],
): Finding[] {
  const limits =
    config.guard.max_steps_per_turn || config.guard.max_minutes_per_turn
      ? turnLimit(state().turn, now, config.guard)
      : [];
  if (call.kind !== "shell" || !isWatched(project, session)) return limits;
  const { failures } = state();
  const count = failures[callDigest(call.command)];
  return count && !isPolling(commands)
    ? [...limits, ...repeatedFailure(count, oneLine(excerpt(call.command, 400), 200))]
    : limits;
}

/** What the guard found, as the user has configured it. */
function builtInFindings(workspace: Workspace, request: Call, { findings, commands }: Assessed): Finding[] {
  const { enabled, disabled_rules, profile } = workspace.config.guard;
  if (!enabled) return [];
  const tightened = (finding: Finding): Finding =>
    profile === "strict" && finding.verdict === "notice" ? { ...finding, verdict: "ask" } : finding;
  return [...findings, ...breakerFindings(workspace, request, commands)]
    .filter(({ rule }) => !disabled_rules.includes(rule))
    .map(tightened);
}

/**
 * Everything that Ingrained has to say about a call, before approvals. It changes nothing, so `explain` shares it with the hook.
 * The built-in guard goes first, and no failure among the user's rules can undo what it found.
 */
export async function judge(
  workspace: Workspace,
  request: Call,
  userRules: () => Promise<Shards[]>,
): Promise<Judgement> {
  const { project } = workspace;
  const { call, session, agent, state } = request;
  const context = guardContextOf(workspace, session);
  const situation = { ...situationOf(workspace, agent), ...(request.branch && { branch: () => request.branch }) };
  const assessed = (await attempt(project, "guard", () => assess(workspace, request, context, situation))) ?? {
    ...NOTHING,
    findings: call.kind === "shell" ? unreadable(call.command, "the guard failed on it") : [],
  };
  const builtIn = builtInFindings(workspace, request, assessed);

  const matches = await attempt(project, "rules", async () => {
    const sources = builtIn.some(({ rule }) => rule === "too-large") ? [] : await userRules();
    if (!sources.length) return [];
    const isLarge = isLargeEdit(call) || isLargeLine(assessed.commands);
    const { checkout } = context;
    const acts = checkout.inTime(isLarge, () => actsOf({ call, ...assessed, checkout }, project, sources), {
      anew: true,
    });
    const occasion = { situation, session, state, isLarge, commands: assessed.commands };
    if (!acts) builtIn.push(...tooLarge("", TOO_SLOW));
    return matchUserRules(workspace, sources, acts?.value ?? [], occasion);
  });
  return { ...assessed, matches: matches ?? [], findings: [...builtIn, ...(matches ?? []).flatMap(findingOf)] };
}
