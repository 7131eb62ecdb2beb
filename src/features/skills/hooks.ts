import { isAbsolute } from "node:path";
import type { ResultEntry } from "../../model/journal.ts";
import type { Problem } from "../../model/problem.ts";
import type { HookContext } from "../../session/context.ts";
import type { Judgement } from "../../session/judge.ts";
import type { Workspace } from "../../session/workspace.ts";
import { isIn } from "../../shell/word-list.ts";
import { endsOf } from "../../text/tool-output.ts";
import { type Catalog, openCatalog } from "./catalog/catalog.ts";
import { callSignals, type Detector, fileSignals, hasMerged, isAfterMerge, isFreshClone } from "./signals/detect.ts";
import type { Signal } from "./skill.ts";

export function suggestionsAreOn({ config }: Workspace): boolean {
  return config.skills.enabled && config.proactive_suggestions.enabled;
}

function recordSignals(context: HookContext, signals: readonly Signal[]): void {
  if (signals.length && context.mode() === "normal")
    context.record(...signals.map((signal) => ({ type: "skill-signal" as const, signal })));
}

/** Brings the index up to date, so that the hooks that follow can trust it. It says nothing to the agent. */
export async function skillsAtStart(context: HookContext<"session-start">): Promise<void> {
  const { project, event, now } = context;
  const catalog = await openCatalog(context, "files");
  context.problems.push(...(catalog.get<Problem[]>("signal-problems") ?? []));
  if (!suggestionsAreOn(context) || event.source !== "startup" || !isFreshClone(project.repository, now)) return;
  recordSignals(context, catalog.get<Detector[]>("start-detectors")?.map(({ signal }) => signal) ?? []);
}

/** What these print is somebody's text, not the report of a tool. */
const VIEWERS = "cd cat head tail sed grep rg git gh echo ls find nl jq curl";

function onlyViews(command: string): boolean {
  return command.split("&&").every((step) => isIn(VIEWERS, step.trim().split(" ", 1)[0]));
}

function signalsFromFiles(catalog: Catalog, { edited, read, outcome }: ResultEntry): Signal[] {
  const paths = (edited?.length ? edited : (read ?? [])).filter((path) => !isAbsolute(path));
  if (!paths.length || outcome === "failure") return [];
  return fileSignals(catalog.get<Detector[]>("file-detectors") ?? [], paths, Boolean(edited?.length));
}

function signalsFromCall(
  context: HookContext<"post-tool-use">,
  catalog: Catalog,
  { run, outcome, read }: ResultEntry,
): Signal[] {
  const { project, event, now } = context;
  const failed = outcome === "failure";
  const isShell = event.call.kind === "shell";
  const command = event.call.kind === "shell" ? event.call.command : "";
  if (!isShell && !failed) return [];
  const output = endsOf(event.result.output);
  if (["merge", "pull", "rebase"].some((word) => command.includes(word)) && hasMerged(command, output, failed))
    context.record({ type: "skill-merge" });
  const isViewing = isShell && !run && (read?.length || onlyViews(command));
  const call = { command, output: isViewing ? "" : output, run, failed };
  return callSignals(catalog.get<Detector[]>("call-detectors") ?? [], call, (what) =>
    what === "clone"
      ? isFreshClone(project.repository, now)
      : isAfterMerge(project.repository, now, context.session().skills.mergedAt),
  );
}

function concernsSkills({ event: { call } }: HookContext<"post-tool-use">): boolean {
  if (call.kind === "shell") return call.command.includes("SKILL.md") || call.command.includes(" skills ");
  if (call.kind === "read") return call.path.endsWith("SKILL.md");
  return call.kind === "skill" || (call.kind === "mcp" && call.tool === "get_agent_for_task");
}

export async function skillsAtResult(context: HookContext<"post-tool-use">, result: ResultEntry): Promise<void> {
  if (result.outcome === "cancelled") return;
  if (concernsSkills(context)) await (await import("./deliver.ts")).noteSkillCall(context, result);
  const { edited, read, command, outcome, run } = result;
  if (!suggestionsAreOn(context) || !(edited || read || command || outcome === "failure")) return;
  const changesIndex = edited?.some((path) => path.endsWith("SKILL.md") || path.endsWith("signals.yaml"));
  const catalog = await openCatalog(context, changesIndex ? "files" : "none");
  recordSignals(context, [...signalsFromFiles(catalog, result), ...signalsFromCall(context, catalog, result)]);
  const isBreak = (run === "test" || run === "build") && outcome !== "unknown";
  if (isBreak && context.session().skills.signals.length) (await import("./suggest.ts")).suggestNext(context, catalog);
}

export async function skillsAtSpawn(
  context: HookContext<"pre-tool-use">,
  { call, standing }: Judgement,
): Promise<void> {
  if (call.kind === "spawn" && !standing.length && !context.dryRun)
    await (await import("./route.ts")).routeSkills(context);
}
