import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isMap, type Node, parseDocument } from "yaml";
import { ConfigFile } from "../../../model/config-schema.ts";
import { describeProblem, UserError } from "../../../model/problem.ts";
import { configFiles } from "../../../store/config.ts";
import { readText } from "../../../store/files.ts";
import { type Project, projectPath } from "../../../store/project.ts";
import { writeAsOwner } from "../../../store/root.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { addTeamFile, type TeamFileChange } from "../../../store/team-addition.ts";
import { confine } from "../../../store/team-file.ts";
import { parseYaml } from "../../../store/yaml.ts";
import { describeTeamFiles, EXIT, plain, show } from "../../../terminal/terminal.ts";
import { currentWorkspace } from "../../../terminal/workspace.ts";
import { plural, withLf, withLineEndsOf } from "../../../text/plain.ts";
import { ingestSource, lintWiki, type SyncOptions, type SyncReport, syncWiki } from "../sync.ts";
import { openWiki, type Wiki } from "../wiki.ts";

const WORKFLOW = "ingrained-wiki.yml";

/** Appends where it can, which leaves the rest of the file as it was typed. */
function withWikiEnabled(text: string): string {
  const document = parseDocument<Node>(text);
  const { contents } = document;
  if (!contents || (isMap(contents) && !contents.flow && !contents.has("wiki")))
    return `${text.trim() ? `${text.trimEnd()}\n\n` : ""}wiki:\n  enabled: true\n`;
  if (!isMap(contents)) document.contents = document.createNode({});
  if (isMap(document.get("wiki"))) document.setIn(["wiki", "enabled"], true);
  else document.set("wiki", { enabled: true });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export function enableWiki(project: Project): TeamFileChange {
  const given = configFiles(project).team;
  const [file, path] = [confine(project, given), projectPath(project, given)];
  const text = readText(file);
  if (parseYaml(path, text ?? "", ConfigFile).wiki?.enabled) return { file: path, action: "unchanged" };
  const enabled = withWikiEnabled(withLf(text ?? ""));
  writeAsOwner(file, () => writeFileAtomic.sync(file, withLineEndsOf(text ?? "", enabled)));
  return { file: path, action: text === undefined ? "created" : "updated" };
}

export function addWorkflow(project: Project): TeamFileChange {
  const template = readFileSync(join(RUNTIME_ROOT, "templates", "workflows", WORKFLOW), "utf8");
  return addTeamFile(project, `.github/workflows/${WORKFLOW}`, template);
}

type Options = SyncOptions & { json?: boolean };

const MOST_LISTED = 20;
const WORKFLOW_STEP =
  "For the workflow, set the repository variable INGRAINED_PACKAGE to a tarball or git URL of Ingrained.";

async function currentWiki(): Promise<Wiki> {
  const { project, config, problems } = await currentWorkspace({ dryRun: true });
  // With the default globs in place of the team's, a sync would take their pages for orphans.
  if (problems.some(({ file }) => file === configFiles(project).team))
    throw new UserError("The wiki is left as it is while the team's config file is at fault.", "Fix it first.");
  return openWiki(project, config.wiki);
}

function firstOf(lines: string[]): string[] {
  const more = lines.length - MOST_LISTED;
  return more > 0 ? [...lines.slice(0, MOST_LISTED), `and ${more} more`] : lines;
}

function describeSync({ sources, changes, skipped }: SyncReport, { dryRun }: Options): string {
  const made = changes.filter(({ action }) => action !== "kept");
  const kept = changes.filter(({ action }) => action === "kept");
  const lines = [
    ...firstOf(made.map(({ action, page }) => `${action.padEnd(9)} ${page}`)),
    ...firstOf(skipped.map((problem) => `skipped   ${describeProblem(problem)}`)),
    ...kept.map(({ page }) => `kept      ${page}: it has notes but no source; --archive moves it aside`),
    `${plural(sources, "source")}, ${plural(made.length, "page")} ${dryRun ? "would change" : "changed"}.`,
  ];
  if (!sources) lines.push("Sources are found by the globs in wiki.agents, wiki.skills, wiki.rules and wiki.guides.");
  return plain(lines.join("\n"));
}

export async function runInit(options: Options & { workflow: boolean }): Promise<void> {
  const wiki = await currentWiki();
  const report = syncWiki(wiki);
  const files = [enableWiki(wiki.project), ...(options.workflow ? [addWorkflow(wiki.project)] : [])];
  show({ files, ...report }, options, () =>
    [describeTeamFiles(files), describeSync(report, options), ...(options.workflow ? [WORKFLOW_STEP] : [])].join("\n"),
  );
}

export async function runSync(options: Options): Promise<void> {
  show(syncWiki(await currentWiki(), options), options, (report) => describeSync(report, options));
}

export async function runIngest(path: string, options: Options): Promise<void> {
  show(ingestSource(await currentWiki(), resolve(path), options), options, (report) => describeSync(report, options));
}

export async function runLint(options: Options): Promise<void> {
  const faults = lintWiki(await currentWiki());
  const json = faults.map(({ fix, ...fault }) => ({ ...fault, mend: fix }));
  const lines = [...faults.map(describeProblem), "", ...new Set(faults.map(({ fix }) => fix))];
  show(json, options, () => (faults.length ? plain(lines.join("\n")) : "The wiki is up to date."));
  if (faults.length) process.exitCode = EXIT.failed;
}
