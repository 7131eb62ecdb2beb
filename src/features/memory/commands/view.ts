import { describeProblem, type Problem } from "../../../model/problem.ts";
import { shownPath } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";
import { colors, EXIT, plain, show, warn } from "../../../terminal/terminal.ts";
import { currentWorkspace, viewedWorkspace } from "../../../terminal/workspace.ts";
import { oneLine, plural } from "../../../text/plain.ts";
import { describeSize } from "../file/budget.ts";
import { readMemory } from "../file/places.ts";
import { findViews } from "../file/views.ts";
import { type Hit, type RecallOptions, recall, renderRecall, titleOf } from "../recall.ts";
import { type MemoryItem, type MemoryOverview, memoryOverview } from "../survey.ts";
import { chosenFiles, type FileOptions, isRunByAgent } from "./change.ts";

function render(hits: readonly Hit[]): string {
  if (!hits.length || isRunByAgent()) return plain(renderRecall(hits));
  return hits.map((hit) => `${plain(hit.text)}\n${colors.dim(`  ${plain(titleOf(hit))}`)}`).join("\n\n");
}

export async function runRecall(query: string, options: RecallOptions & { json?: boolean }): Promise<void> {
  show(await recall(await viewedWorkspace(), query, options), options, render);
}

type ShownFile = MemoryOverview["files"][number];

function entryLine({ id, confidence, verified, text, context, ...item }: MemoryItem): string {
  const labels = [
    verified,
    item.permanent && "permanent",
    item.byAgent && "agent note",
    item.reviews.length ? "REVIEW NEEDED" : item.stale && "STALE",
  ].flatMap((label) => (label ? ` [${label}]` : []));
  const wording = plain(oneLine(context ? `${text} (${context})` : text, 1300));
  return `  ${colors.dim(id)}  ${confidence.padEnd("medium".length)}  ${wording}${colors.dim(labels.join(""))}`;
}

function generatedSections(project: Project, { path, lines }: ShownFile): string[] {
  const text = lines ? readMemory(project, path) : "";
  const block = findViews(text);
  return (block ? text.slice(block.start, block.end).split(/\r?\n/).slice(1, -1) : [])
    .filter(Boolean)
    .map((line) => (line.startsWith("## ") ? line.slice("## ".length) : `  ${line}`))
    .map(plain);
}

function renderFile(project: Project, file: ShownFile): string {
  const title = colors.bold(plain(`${file.agent ?? file.scope}: ${shownPath(project, file.path)}`));
  const entries = file.entries.flatMap((entry, index) => {
    const opensSection = entry.section && entry.section !== file.entries[index - 1]?.section;
    return [...(opensSection ? [plain(entry.section ?? "")] : []), entryLine(entry)];
  });
  const use = `${describeSize(file)}${file.overBudget ? ", over budget" : ""}`;
  return [`${title} (${use})`, ...entries, ...generatedSections(project, file)].join("\n");
}

export async function runShow(given: string | undefined, options: FileOptions): Promise<void> {
  const workspace = await currentWorkspace({ dryRun: true });
  const overview = memoryOverview(workspace, chosenFiles(workspace, given, options));
  for (const problem of overview.problems) warn(`warning: ${describeProblem(problem)}`);
  if (overview.problems.some(({ line }) => !line)) process.exitCode = EXIT.failed;
  show(overview, options, ({ files }) => {
    const shown = files.filter(({ lines }) => lines).map((file) => renderFile(workspace.project, file));
    return shown.join("\n\n") || 'There is no memory yet. Add one with `ingrained remember "…"`.';
  });
}

const quoted = ({ id, text }: MemoryItem) => `${id} "${oneLine(text, 80)}"`;

function findingsOf({ files, review, problems }: MemoryOverview): Problem[] {
  return [
    ...problems,
    ...files
      .filter(({ overBudget }) => overBudget)
      .map((file) => ({ file: file.path, message: `is over its budget (${describeSize(file)})` })),
    ...review.flatMap((item) =>
      item.reviews.map(({ evidence }) => ({ ...item, message: `[REVIEW NEEDED] ${quoted(item)} ${evidence}` })),
    ),
  ];
}

function staleNote(item: MemoryItem): Problem {
  return { ...item, message: `[STALE] ${quoted(item)}: verified ${item.verified}, now ${item.confidence}` };
}

export async function runCheck(given: string | undefined, options: FileOptions): Promise<void> {
  const workspace = await currentWorkspace({ dryRun: true });
  const overview = memoryOverview(workspace, chosenFiles(workspace, given, options));
  const findings = findingsOf(overview);
  const entries = overview.files.flatMap((file) => file.entries);
  const stale = entries.filter((entry) => entry.stale && !entry.reviews.length);
  if (findings.length) process.exitCode = EXIT.failed;
  const files = overview.files.map((file) => ({ ...file, entries: file.entries.length }));
  const describe = (found: Problem) => describeProblem({ ...found, file: shownPath(workspace.project, found.file) });
  const lines = [
    ...[...findings, ...stale.map(staleNote)].map(describe).map(plain),
    `${plural(entries.length, "entry", "entries")}, ${stale.length} stale, ${overview.review.length} to review.`,
    ...(findings.length ? ["Fix with `ingrained memory confirm`, `edit`, `forget` or `tidy`."] : []),
  ];
  show({ ...overview, files, stale }, options, () => lines.join("\n"));
}
