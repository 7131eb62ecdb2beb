import { resolve } from "node:path";
import type { ToolCall } from "../../../model/event.ts";
import type { Loss } from "../../../model/finding.ts";
import type { HookContext } from "../../../session/context.ts";
import { writePrivate } from "../../../store/files.ts";
import { attempt } from "../../../store/logs.ts";
import { isWithin, pathWithin, realPath } from "../../../store/paths.ts";
import { locateProject, type Project, projectPath } from "../../../store/project.ts";
import { listSome } from "../../../text/plain.ts";
import { excerpt } from "../../../text/redact.ts";
import { shown, toRaw, under } from "../disk.ts";
import { offerFile } from "../places.ts";
import type { Cause } from "../state.ts";
import { takeCheckpoint } from "../take.ts";
import { SUBJECT_LENGTH } from "./turn.ts";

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
