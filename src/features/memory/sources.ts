import { join } from "node:path";
import { HOSTS } from "../../hosts/index.ts";
import { dayOf } from "../../model/time.ts";
import type { Workspace } from "../../session/workspace.ts";
import { listFolder, statOf } from "../../store/files.ts";
import { readArchivedInstincts, readInstincts } from "../rules/instincts/store.ts";
import { teamRules } from "../rules/team/open.ts";
import { readArchive } from "./file/archive.ts";
import { CONTEXT_MARK } from "./file/document.ts";
import { allSubagentFiles, scopeFiles, shownPath } from "./file/places.ts";
import { openWorktree } from "./missing.ts";
import { describeSummary } from "./sessions/handoff.ts";
import { listSummaries } from "./sessions/summaries.ts";
import { readState } from "./state.ts";
import { type Standing, survey } from "./survey.ts";

/** Something that `recall` can find. */
export interface Recallable {
  kind: "memory" | "rule" | "instinct" | "session" | "native" | "archive";
  id: string;
  text: string;
  /** The heading that it stands under, which is searched too. */
  section?: string;
  source: string;
  /** YYYY-MM-DD. A session that spans days has `firstDate` too. */
  date?: string;
  firstDate?: string;
  branches?: string[];
  /** How far to trust it: its confidence or status, and why it awaits review. */
  labels: string[];
}

const withContext = ({ text, context }: { text: string; context?: string }) =>
  text + (context ? CONTEXT_MARK + context : "");

function labelsOf({ tags, level, stale, reviews }: Standing): string[] {
  return [
    `confidence: ${level}`,
    ...(tags.byAgent ? ["agent note"] : []),
    ...(tags.permanent ? ["permanent"] : []),
    ...(stale && !reviews.length ? ["STALE"] : []),
    ...reviews.map(({ evidence }) => `REVIEW NEEDED: ${evidence}`),
  ];
}

function fromEntry({ project }: Workspace, entry: Standing): Recallable {
  const { id, section, file, start, tags } = entry;
  const source = `${shownPath(project, file.path)}:${start + 1}`;
  return {
    kind: "memory",
    id,
    text: withContext(entry),
    section,
    source,
    date: tags.verified,
    labels: labelsOf(entry),
  };
}

function memories(workspace: Workspace): Recallable[] {
  const { project, env } = workspace;
  const state = readState(project);
  const own = survey(workspace, [...scopeFiles(project), ...allSubagentFiles(workspace)], state, openWorktree(project));
  const nativeFiles = HOSTS.map((host) => host.memoryFolder(project, env))
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".md"))
    .map((path) => ({ path, scope: "user" as const }));
  const native = survey(workspace, nativeFiles, state).flatMap(({ path, entries }) => {
    const date = dayOf(statOf(path)?.mtimeMs ?? 0);
    return entries.map((entry): Recallable => ({ ...fromEntry(workspace, entry), kind: "native", date, labels: [] }));
  });
  const current = own.flatMap(({ entries }) => entries.map((entry) => fromEntry(workspace, entry)));
  const inUse = new Set(current.map(({ id }) => id));
  const archived = readArchive(project)
    .filter(({ id }) => !inUse.has(id))
    .map(({ id, section, from, at, tags, ...rest }): Recallable => {
      const [source, date] = [`archived from ${shownPath(project, from)}`, tags.verified ?? dayOf(at)];
      return {
        kind: "archive",
        id,
        text: withContext(rest),
        section,
        source,
        date,
        labels: tags.byAgent ? ["agent note"] : [],
      };
    });
  return [...current, ...native, ...archived];
}

function instincts({ project }: Workspace): Recallable[] {
  const stores = { instinct: readInstincts(project), archive: readArchivedInstincts(project) };
  return (["instinct", "archive"] as const).flatMap((kind) =>
    stores[kind].map(({ id, behavior, observation, updated_at, status, confidence, tags }) => ({
      kind,
      id,
      text: withContext({ text: behavior, context: observation === behavior ? undefined : observation }),
      section: tags.join(", ") || undefined,
      source: kind === "archive" ? "archived instincts" : "instincts",
      date: dayOf(updated_at),
      labels: [status, `confidence: ${confidence.toFixed(2)}`],
    })),
  );
}

function sessions({ project }: Workspace): Recallable[] {
  return listSummaries(project).map((summary) => ({
    kind: "session",
    id: summary.session,
    text: describeSummary(summary).join("\n"),
    section: summary.branches.join(", ") || undefined,
    source: [summary.imported && "imported", summary.host, "session"].filter(Boolean).join(" "),
    date: dayOf(summary.updatedAt),
    firstDate: dayOf(summary.startedAt),
    branches: summary.branches,
    labels: [],
  }));
}

async function rules(workspace: Workspace): Promise<Recallable[]> {
  return (await teamRules(workspace)).map(({ id, title, text, file, document, priority }) => ({
    kind: "rule",
    id,
    text,
    section: title,
    source: shownPath(workspace.project, document ?? file),
    date: dayOf(statOf(document ?? file)?.mtimeMs ?? workspace.now),
    labels: [priority],
  }));
}

export async function everythingRecallable(workspace: Workspace): Promise<Recallable[]> {
  return [...memories(workspace), ...(await rules(workspace)), ...instincts(workspace), ...sessions(workspace)];
}
