import { describeProblem } from "../model/problem.ts";
import type { Feature } from "../session/feature.ts";
import { foreignNotice } from "../session/notices.ts";
import { openWith, type Workspace } from "../session/workspace.ts";
import { statOf } from "../store/files.ts";
import { foreignState } from "../store/format.ts";
import { localStateFolder, locateProject } from "../store/project.ts";
import { wasTold } from "../store/told.ts";
import { warn } from "./terminal.ts";

let features: readonly Feature[] = [];

/** A feature's commands cannot import the list of features, so the command line hands it in when it starts. */
export function useFeatures(list: readonly Feature[]): void {
  features = list;
}

/** The project around the current folder. `dryRun` is for commands that must change nothing. */
export async function currentWorkspace({ dryRun = false } = {}): Promise<Workspace> {
  const workspace = await openWith(features, locateProject(process.cwd(), process.env), process.env, { dryRun });
  if (workspace.newerFormat) throw workspace.newerFormat;
  for (const problem of workspace.problems) warn(`warning: ${describeProblem(problem)}`);
  const foreign = foreignState(workspace.project);
  if (foreign && !wasTold(workspace.project, foreignNotice(foreign).key))
    warn(`warning: ${foreignNotice(foreign).text}`);
  return workspace;
}

/** For commands that only look. They save and cache where there is state, but never give a project its first. */
export function viewedWorkspace(): Promise<Workspace> {
  const project = locateProject(process.cwd(), process.env);
  const hasState = statOf(project.personal) || (statOf(localStateFolder(project.root)) && !foreignState(project));
  return currentWorkspace({ dryRun: !hasState });
}
