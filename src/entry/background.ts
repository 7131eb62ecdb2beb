import { openWorkspace } from "../app/features.ts";
import { runInBackground } from "../features/checkpoints/hooks/background.ts";
import { CAUSE_VARIABLE } from "../features/checkpoints/hooks/turn.ts";
import { locateProject } from "../store/project.ts";

export async function main(): Promise<string | undefined> {
  const cause = process.env[CAUSE_VARIABLE];
  if (!cause) throw new Error("Only Ingrained's hooks start this program.");
  const workspace = await openWorkspace(locateProject(process.cwd(), process.env), process.env);
  if (!workspace.newerFormat) await runInBackground(workspace, JSON.parse(cause));
  return "background";
}
