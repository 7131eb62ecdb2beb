import { checkpoints } from "../features/checkpoints/index.ts";
import { consult } from "../features/consult/index.ts";
import { guard } from "../features/guard/index.ts";
import { memory } from "../features/memory/index.ts";
import { rules } from "../features/rules/index.ts";
import { skills } from "../features/skills/index.ts";
import { wiki } from "../features/wiki/index.ts";
import type { Feature } from "../session/feature.ts";
import { openWith, type Workspace } from "../session/workspace.ts";
import type { Environment, Project } from "../store/project.ts";

/**
 * In the order in which they judge, act in each hook and are saved. The guard works out what rules and checkpoints go
 * by, memory shows what the rules hold, and a checkpoint must see all that was written before it.
 */
export const FEATURES: readonly Feature[] = [guard, rules, memory, skills, wiki, consult, checkpoints];

export function openWorkspace(project: Project, env: Environment, options?: { dryRun?: boolean }): Promise<Workspace> {
  return openWith(FEATURES, project, env, options);
}
