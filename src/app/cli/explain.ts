import { readFileSync } from "node:fs";
import { colors, EXIT, plain, print, show, table, UsageError, warn } from "../../terminal/terminal.ts";
import { currentWorkspace } from "../../terminal/workspace.ts";
import { clip } from "../../text/plain.ts";
import { type CommandExplanation, commandExplainer, explainPrompt, type PromptExplanation } from "../explain.ts";

const VERDICT_COLORS = { pass: colors.green, notice: colors.cyan, ask: colors.yellow, deny: colors.red };

function renderCommand({ steps, findings, reminders, checkpoint, verdict, message }: CommandExplanation): string {
  const rows = steps.map(({ command, folder, via }) => [clip(command, 100), folder, via.join(" > ")]);
  return [
    table(["would run", "in", "through"], rows),
    "",
    ...findings.map((finding) => plain(`${finding.verdict} by ${finding.rule}: ${finding.reason}`)),
    ...reminders.map((reminder) => plain(`remind: ${reminder}`)),
    ...(checkpoint ? ["A checkpoint would be taken first."] : []),
    `Verdict: ${VERDICT_COLORS[verdict](verdict)}`,
    ...(message ? ["", plain(message)] : []),
  ].join("\n");
}

function renderPrompt({ capture, statements, skills }: PromptExplanation): string {
  const lines = statements.flatMap(({ sentence, active, check, whole }) => [
    `${active ? "rule" : "candidate"}: "${sentence}"`,
    ...(check ? [`  ${whole ? "enforces" : "reminds on"} ${JSON.stringify(check.when)}`] : []),
  ]);
  return plain([...lines, `Capture: ${capture}`, `Skills: ${skills.join(", ") || "none"}`].join("\n"));
}

function fieldOf(line: string, kind: string): unknown {
  try {
    return JSON.parse(line)[kind];
  } catch {
    return undefined;
  }
}

export async function explain(
  kind: "command" | "prompt",
  text: string,
  options: { json?: boolean; jsonl?: boolean },
): Promise<void> {
  const workspace = await currentWorkspace({ dryRun: true });
  const explainCommand = commandExplainer(workspace, process.cwd());
  if (!options.jsonl) {
    if (!text.trim())
      throw new UsageError(`There is no ${kind} to explain.`, `Give it in quotes: ingrained explain ${kind} '…'`);
    if (kind === "command") show(await explainCommand(text), options, renderCommand);
    else show(await explainPrompt(workspace, text), options, renderPrompt);
    return;
  }
  for (const [index, line] of new TextDecoder().decode(readFileSync(0)).split("\n").entries()) {
    if (!line.trim()) continue;
    const value = fieldOf(line, kind);
    if (typeof value === "string")
      print(JSON.stringify(await (kind === "command" ? explainCommand(value) : explainPrompt(workspace, value))));
    else {
      // An answer for every line keeps the output in step with the input.
      const error = `line ${index + 1} is not a JSON object with a "${kind}" string`;
      print(JSON.stringify({ error }));
      warn(`ingrained: ${error}`);
      process.exitCode = EXIT.failed;
    }
  }
}
