import { lstatSync } from "node:fs";
import { join } from "node:path";
import { agentMemoryFolders, HOSTS, hostOf } from "../../../hosts/index.ts";
import type { HostId } from "../../../model/event.ts";
import { FileProblem } from "../../../model/problem.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { stampOf } from "../../../store/cache.ts";
import { refuseConflict } from "../../../store/conflict.ts";
import { listFolder, readText, statOf } from "../../../store/files.ts";
import { isWithin, realPath } from "../../../store/paths.ts";
import type { Project } from "../../../store/project.ts";
import { confine } from "../../../store/team-file.ts";
import { withoutBareCr } from "../../../text/plain.ts";
import { MEMORY_SCOPES, type MemoryScope } from "../entries.ts";

/** A MEMORY.md, which need not exist. */
export interface MemoryFile {
  path: string;
  scope: MemoryScope;
  /** The subagent type whose memory it is. */
  agent?: string;
}

const NAME = "MEMORY.md";

export function scopeFile({ personal, team, user }: Project, scope: MemoryScope): MemoryFile {
  return { path: join({ local: personal, project: team, user }[scope], NAME), scope };
}

/** When the project is the home folder, its team file is the user's. */
export function scopeFiles(project: Project): MemoryFile[] {
  return MEMORY_SCOPES.filter((scope) => scope !== "project" || project.team !== project.user).map((scope) =>
    scopeFile(project, scope),
  );
}

/** What a clone can bring along must lead only to Markdown inside the project. */
function readablePath(project: Project, path: string): string {
  const isOwn = isWithin(project.user, path) || (project.repository && isWithin(project.personal, path));
  if (isOwn || !isWithin(project.root, path) || realPath(path) === path) return path;
  const real = confine(project, path);
  if (!real.endsWith(".md")) throw new FileProblem({ file: path, message: "is a link to a file that is not Markdown" });
  return real;
}

/** A link is never written through, since it could lead anywhere. */
export function writablePath(path: string): string {
  if (realPath(path) === path && !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  throw new FileProblem({ file: path, message: "is reached through a link, so it is not changed; give its real path" });
}

export function readMemory(project: Project, path: string): string {
  const text = statOf(path) && readText(readablePath(project, path), { keepBom: true });
  return refuseConflict(path, withoutBareCr(text ?? ""));
}

/** An edit to a named file changes nothing, unless it is the one that lists the scripts. */
export function presenceOf(path: string): string {
  if (path.endsWith("package.json")) return stampOf(path);
  return statOf(path) ? "present" : "";
}

function agentFolders({ project, env }: Workspace) {
  return HOSTS.flatMap((host) => {
    const folders = agentMemoryFolders(host, project, env);
    return MEMORY_SCOPES.map((scope) => ({ host: host.id, scope, folder: folders[scope] }));
  });
}

export function allSubagentFiles(workspace: Workspace): MemoryFile[] {
  return agentFolders(workspace)
    .flatMap(({ scope, folder }) =>
      listFolder(folder).map((agent) => ({ path: join(folder, agent, NAME), scope, agent })),
    )
    .filter(({ path }) => statOf(path));
}

/** A subagent's memories from either host's folders, less the one that the running host loads itself. */
export function subagentFiles(workspace: Workspace, type: string, running: HostId): MemoryFile[] {
  const agent = type.replaceAll(":", "-");
  if (!agent || agent.startsWith(".") || /[/\\]/.test(agent)) return [];
  const found = agentFolders(workspace)
    .map(({ host, scope, folder }) => ({ host, scope, agent, path: join(folder, agent, NAME) }))
    .filter(({ path }) => statOf(path));
  const loadedScopes =
    (found.length && hostOf(running).loadedAgentMemory?.(type, workspace.project, workspace.env)) || [];
  const loaded = found.filter(({ host, scope }) => host === running && loadedScopes.includes(scope));
  return found.filter(({ path }) => !loaded.some((file) => realPath(file.path) === realPath(path)));
}
