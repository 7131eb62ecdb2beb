import { resolve } from "node:path";
import { describeProblem, UserError } from "../../../model/problem.ts";
import { configFiles } from "../../../store/config.ts";
import { describeTeamFiles, EXIT, plain, show } from "../../../terminal/terminal.ts";
import { currentWorkspace } from "../../../terminal/workspace.ts";
import { plural } from "../../../text/plain.ts";
import { ingestSource, type SyncOptions, type SyncReport, syncWiki } from "../sync.ts";
import { openWiki, type Wiki } from "../wiki.ts";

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
  return lines.length > MOST_LISTED
    ? [...lines.slice(0, MOST_LISTED), `and ${lines.length - MOST_LISTED} more`]
    : lines;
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
  const { addWorkflow, enableWiki } = await import("../opt-in.ts");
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
  const faults = (await import("../lint.ts")).lintWiki(await currentWiki());
  const json = faults.map(({ fix, ...fault }) => ({ ...fault, mend: fix }));
  show(json, options, () =>
    faults.length
      ? plain([...faults.map(describeProblem), "", ...new Set(faults.map(({ fix }) => fix))].join("\n"))
      : "The wiki is up to date.",
  );
  if (faults.length) process.exitCode = EXIT.failed;
}
