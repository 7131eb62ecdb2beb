import { resolve } from "node:path";
import type { ToolCall } from "../../../model/event.ts";
import type { Loss } from "../../../model/finding.ts";
import type { HookContext } from "../../../session/context.ts";
import { readJson, removeFile, writePrivate } from "../../../store/files.ts";
import { attempt } from "../../../store/logs.ts";
import { isWithin, pathWithin, realPath } from "../../../store/paths.ts";
import { locateProject, type Project, projectPath } from "../../../store/project.ts";
import { listSome, oneLine, plural } from "../../../text/plain.ts";
import { excerpt } from "../../../text/redact.ts";
import { chooseFrom } from "../choose.ts";
import { requireState } from "../contents.ts";
import { shown, toRaw, under } from "../disk.ts";
import { newestCheckpoint } from "../lines.ts";
import { hasGitLoss, type Incident, isHarm, openLosses } from "../losses.ts";
import { gitFolderOf } from "../nested.ts";
import { offerFile } from "../places.ts";
import { planUndo } from "../plan.ts";
import { type Cause, MEGABYTE, sameVersion } from "../state.ts";
import { takeCheckpoint } from "../take.ts";
import { openTimeline } from "../timeline.ts";
import { SUBJECT_LENGTH, startChild } from "./turn.ts";

/** A checkpoint that was taken for a call, and its worktree. */
export interface Offer {
  id: string;
  root: string;
}

type CallContext = HookContext<"pre-tool-use" | "post-tool-use">;
type Group = Pick<Cause, "paths" | "removes"> & { owner: Project };

const SCAN_MS = 1500;

function subjectOf(project: Project, call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "edit") return call.changes.map(({ op, path }) => `${op} ${projectPath(project, path)}`).join(", ");
  return call.kind === "discard-worktree" ? call.tool : "";
}

/** Each worktree of the clone has its own line. A repository inside the project is part of it, and any other gets no state. */
function groupByWorktree({ project, env }: HookContext, losses: readonly Loss[]): Group[] {
  const groups = new Map<string, Group>();
  for (const { root, paths, whole } of losses) {
    const found = root === project.root ? project : locateProject(root, env);
    const isOfClone = found.personal === project.personal;
    if (!isOfClone && !isWithin(project.root, found.root)) continue;
    // A nested repository's branches and stashes can be kept only in its own line.
    const hasOwnLine = isOfClone || (!whole && !paths.length);
    const owner = hasOwnLine && found.repository ? found : project;
    const group = groups.get(owner.root) ?? { owner, paths: [] };
    const atStake = whole && !isOfClone ? [...paths, "", ".git"] : paths;
    for (const path of atStake) {
      const inside = pathWithin(owner.root, resolve(realPath(root), path));
      if (inside !== undefined) group.paths.push(toRaw(inside));
    }
    if (whole && isOfClone) group.removes = true;
    groups.set(owner.root, group);
  }
  return [...groups.values()];
}

export async function checkpointLosses(context: HookContext<"pre-tool-use">, losses: Loss[]): Promise<void> {
  const { project, event, config } = context;
  const subject = excerpt(subjectOf(project, event.call), SUBJECT_LENGTH);
  const offers: Offer[] = [];
  const unheld: string[] = [];
  for (const { owner, ...atStake } of groupByWorktree(context, losses)) {
    const cause = { trigger: "command" as const, session: event.session, call: event.id, subject, ...atStake };
    const checkpoint = await attempt(project, "checkpoints", () =>
      takeCheckpoint(owner, config.checkpoints, cause, SCAN_MS),
    );
    const paths = atStake.paths.map(shown);
    if (checkpoint) offers.push({ id: checkpoint.id, root: checkpoint.root });
    unheld.push(...(checkpoint?.skipped.map(({ path }) => path).filter(under(paths)) ?? [listSome(paths) || "this"]));
  }
  if (unheld.length)
    context.tell(`Ingrained could not checkpoint ${listSome(unheld)}, so \`ingrained undo\` cannot bring that back.`);
  if (offers.length) writePrivate(offerFile(project, event.id), JSON.stringify(offers));
}

/** Fixes the time of a deletion, which the next change in its folder would blur. */
export function checkpointNoticed(context: CallContext, gone: readonly string[], owner = context.project) {
  const { project, event, config } = context;
  const subject = event.hook === "post-tool-use" ? excerpt(subjectOf(project, event.call), SUBJECT_LENGTH) : "";
  const cause: Cause = { trigger: "noticed", session: event.session, subject, paths: gone.map(toRaw) };
  return takeCheckpoint(owner, config.checkpoints, cause, SCAN_MS);
}

/** What the call removed that git does not hold, and the checkpoint that does. */
async function lossOfCall(context: HookContext<"post-tool-use">, owner: Project, gone: readonly string[]) {
  const { config, event } = context;
  const last = newestCheckpoint(owner);
  const expected = last?.call === event.id ? last.paths.map(shown) : [];
  const checkpoint = await checkpointNoticed(context, [...gone, ...expected], owner);
  // Where the end of the turn prunes, only a large checkpoint cannot wait for that.
  if ((last?.bytes ?? 0) > 10 * MEGABYTE) await startChild(context, null);
  // An editing tool replaces files on purpose all day.
  if (!last || event.call.kind === "edit") return undefined;
  const timeline = openTimeline(owner, config.checkpoints, requireState(owner, checkpoint));
  const isThisCalls = (loss: Incident) => loss.by?.id === event.id && (hasGitLoss(loss) || loss.files.some(isHarm));
  if (!openLosses(timeline).after(last).some(isThisCalls)) return undefined;
  const { files, withheld, branches, stashes } = planUndo(timeline, chooseFrom(timeline, last, []));
  const before = timeline.view(last);
  const work = files.filter(({ path, to }) => to && !gitFolderOf(path) && !sameVersion(to, before.committed(path)));
  const what = [
    ...[...work, ...withheld.filter(({ kind }) => kind !== "no copy")].map(({ path }) => shown(path)),
    ...branches.map(({ name }) => `commits of ${name}`),
    ...(stashes.length ? [plural(stashes.length, "stash", "stashes")] : []),
  ];
  return what.length ? { id: last.id, what } : undefined;
}

/** After a call that removed something, or was about to: says how to get it back. */
export async function tellOfLoss(context: HookContext<"post-tool-use">, gone: readonly string[]): Promise<void> {
  const { project, event, env } = context;
  const offers = readJson<Offer[]>(offerFile(project, event.id)) ?? [];
  removeFile(offerFile(project, event.id));
  // Undo reads from the journal when the call ended.
  context.flush();
  for (const root of new Set([...offers.map(({ root }) => root), ...(gone.length ? [project.root] : [])])) {
    const owner = root === project.root ? project : locateProject(root, env);
    const isRemoved = owner.root !== root || (project.repository && !owner.repository);
    const loss = isRemoved
      ? { id: offers.find((offer) => offer.root === root)?.id, what: [`the worktree ${root}`] }
      : await lossOfCall(context, owner, root === project.root ? gone : []);
    if (!loss) continue;
    const what = listSome(loss.what.map((name) => oneLine(name, isRemoved ? 200 : 50)));
    const where = root === project.root || isRemoved ? "" : ` in ${root}`;
    context.say({
      rank: "guard",
      key: `undo:${loss.id}`,
      text: `Ingrained kept a copy of what this removed (${what}). If the user wants it back, run \`ingrained undo ${loss.id} --yes\`${where}.`,
    });
  }
}
