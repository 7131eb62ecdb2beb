import type { MemoryScope } from "../features/memory/entries.ts";
import type { Environment, Project } from "../store/project.ts";

/** Where a host keeps instructions and memory of its own. The paths need not exist. */
export interface MemoryLayout {
  /** A variable that it sets for the commands that its agent runs. */
  shellVariable: string;
  /** The instruction files that it gives to every agent. */
  instructionFiles(project: Project, env: Environment): string[];
  /** The files of its native memory that it gives to the main agent. */
  injectedFiles(project: Project, env: Environment): string[];
  /** The folder of its native memory, all Markdown. */
  nativeFolder(project: Project, env: Environment): string;
  /** The folders that hold `<subagent type>/MEMORY.md`. */
  agentFolders(project: Project, env: Environment): Record<MemoryScope, string>;
  /** The scopes of a subagent's memory that the host loads by itself. */
  loadedScopes(agentType: string, project: Project, env: Environment): readonly MemoryScope[];
}
