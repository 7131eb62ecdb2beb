import { join, resolve } from "node:path";
import { shardRules } from "../../../checks/rule.ts";
import { type TeamRule, TeamRuleFile } from "../../../checks/team-file.ts";
import type { ToolCall } from "../../../model/event.ts";
import { describeProblem, type Problem, UserError } from "../../../model/problem.ts";
import { judge } from "../../../session/judge.ts";
import { startSession } from "../../../session/state.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { listFolder, readText } from "../../../store/files.ts";
import { projectPath } from "../../../store/project.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { shardsOf } from "../../../store/shards.ts";
import { parseYaml } from "../../../store/yaml.ts";
import { confirm, EXIT, isInteractive, plain, print, show, table, warn } from "../../../terminal/terminal.ts";
import { currentWorkspace } from "../../../terminal/workspace.ts";
import { clip, listSome, oneLine, plural } from "../../../text/plain.ts";
import { teamRules } from "../sources.ts";
import { compileTeamRule } from "../team/compile.ts";
import { type RuleSuggestion, suggestRules } from "../team/suggestions.ts";
import { addTeamRule, shareInstinct, writeRuleFile } from "../team/writing.ts";
import { openInstinct } from "./instinct-actions.ts";

/** An example is a shell command, or `read PATH`, `delete PATH` or `edit PATH` with the text after a colon. */
function callOf(example: string, root: string): ToolCall {
  const [, op, path = "", text = ""] = example.match(/^(read|edit|create|delete) ([^:\n]+)(?::\s?([\s\S]*))?$/) ?? [];
  if (!op) return { kind: "shell", command: example, dialect: "posix" };
  if (op === "read") return { kind: "read", path: resolve(root, path) };
  return { kind: "edit", changes: [{ op: op === "delete" ? op : "write", path: resolve(root, path), text }] };
}

/** Runs a rule's examples through the hook's own judgement. Who acts, and in which worktree, is no part of an example. */
async function failingExamples(workspace: Workspace, rule: TeamRule): Promise<Problem[]> {
  const { root } = workspace.project;
  const compiled = compileTeamRule({ ...rule, priority: "MUST" }, "");
  if (!compiled) return [];
  const anywhere = { ...compiled, when: { ...compiled.when, actor: undefined, worktree: undefined } };
  // CI checks out no branch, so examples run on the first one that the rule names.
  const branch = compiled.when.branch?.[0] ?? "main";
  const state = () => startSession(workspace);
  const rules = async () => [shardsOf(shardRules([anywhere]))];
  const problems: Problem[] = [];
  for (const expected of ["stop", "pass"] as const) {
    for (const example of rule.check?.examples?.[expected] ?? []) {
      const { matches = [] } = await judge(workspace, { call: callOf(example, root), cwd: root, branch, state, rules });
      if (matches.some(({ followed }) => !followed) !== (expected === "stop")) {
        problems.push({ file: rule.file, message: `${rule.id} should ${expected} \`${example}\`, and does not` });
      }
    }
  }
  return problems;
}

interface Options {
  json?: boolean;
  yes?: boolean;
}

const STARTERS = join(RUNTIME_ROOT, "templates", "rules");

export async function share(
  id: string,
  options: Options & Partial<Pick<TeamRule, "priority" | "scope" | "text">>,
): Promise<void> {
  const { workspace, instinct } = await openInstinct(id);
  // Nothing leaves the machine until the file is committed, so a script need not be asked.
  const question = `Write "${options.text ?? instinct.behavior}" where the team can read it?`;
  if (isInteractive() && !(await confirm(question, options))) return;
  const file = await shareInstinct(workspace, instinct, options);
  show({ file }, options, () => plain(`Wrote ${file}. Read it, then commit it to share it.`));
}

async function readRules() {
  const workspace = await currentWorkspace({ dryRun: true });
  workspace.problems = [];
  const config = { ...workspace.config, rules: { enabled: true } };
  return { workspace, rules: await teamRules({ ...workspace, config }) };
}

export async function list(options: Options): Promise<void> {
  const { workspace, rules } = await readRules();
  for (const problem of workspace.problems) warn(`warning: ${describeProblem(problem)}`);
  const rows = rules.map((rule) => [
    rule.id,
    rule.priority,
    rule.scope,
    rule.check ? "yes" : "no",
    clip(rule.title, 70),
  ]);
  const shown = rules.map((rule) => ({ ...rule, file: projectPath(workspace.project, rule.file) }));
  const none = "No team rules. See `ingrained share`, `ingrained rules suggest` and `ingrained rules add`.";
  show(shown, options, () => (rows.length ? table(["id", "priority", "scope", "checked", "title"], rows) : none));
}

export async function lint(options: Options & { count: boolean }): Promise<void> {
  const { workspace, rules } = await readRules();
  const found = [...workspace.problems];
  for (const rule of rules) found.push(...(await failingExamples(workspace, rule)));
  const problems = found.map((problem) => ({ ...problem, file: projectPath(workspace.project, problem.file) }));
  const examples = rules.flatMap(({ check }) => Object.values(check?.examples ?? {}).flat()).length;
  const counts = [
    plural(rules.length, "rule"),
    ...(options.count ? [plural(examples, "example")] : []),
    plural(problems.length, "problem"),
  ];
  show({ rules: rules.length, examples, problems }, options, () =>
    plain([...problems.map(describeProblem), counts.join(", ")].join("\n")),
  );
  if (problems.length) process.exitCode = EXIT.failed;
}

function renderSuggestion({ file, line, text, priority, check, calls, wouldHaveStopped }: RuleSuggestion): string {
  const examples = listSome([...new Set(wouldHaveStopped)].map((subject) => `\`${oneLine(subject, 60)}\``));
  const record = `it would have matched ${wouldHaveStopped.length} of ${plural(calls, "call")} in the journal${examples && `: ${examples}`}`;
  return plain(`${file}:${line}: ${text}\n  ${priority} ${JSON.stringify(check.when)}\n  ${record}`);
}

export async function suggest(options: Options): Promise<void> {
  const workspace = await currentWorkspace();
  const asks = isInteractive() && !options.json;
  const results: (RuleSuggestion & { written?: string })[] = await suggestRules(workspace);
  for (const suggestion of results) {
    if (!options.json) print(renderSuggestion(suggestion));
    if (!options.yes && !(asks && (await confirm("Make it a team rule?", options)))) continue;
    suggestion.written = addTeamRule(workspace.project, { ...suggestion, scope: "all", seed: suggestion.text }).file;
    if (!options.json) print(plain(`  wrote ${suggestion.written}`));
  }
  const advice = asks || options.yes ? "" : "Run it with --yes to write these rules.";
  show(results, options, () => (results.length ? advice : "No line of CLAUDE.md or AGENTS.md needs a new check."));
}

export async function addStarters(names: readonly string[], options: Options): Promise<void> {
  const starters = listFolder(STARTERS).map((file) => {
    const text = readText(join(STARTERS, file)) ?? "";
    return { ...parseYaml(file, text, TeamRuleFile), source: text };
  });
  if (!names.length) {
    const listed = starters.map(({ id, priority = "", title = "" }) => ({ id, priority, title }));
    return show(listed, options, () => table(["starter", "priority", "title"], listed.map(Object.values)));
  }
  const unknown = names.find((name) => !starters.some(({ id }) => id === name));
  if (unknown) throw new UserError(`There is no starter rule "${unknown}".`, "`ingrained rules add` lists them.");
  const { project } = await currentWorkspace();
  const files = starters
    .filter(({ id }) => names.includes(id))
    .map(({ id, source }) => writeRuleFile(project, id, source));
  show({ files }, options, () => files.map((file) => `Wrote ${file}.`).join("\n"));
}
