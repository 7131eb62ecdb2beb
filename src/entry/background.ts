import { runInBackground } from "../features/checkpoints/hooks/background.ts";
import { OCCASION_VARIABLE } from "../features/checkpoints/hooks/turn.ts";
import { openWorkspace } from "../session/workspace.ts";
import { locateProject } from "../store/project.ts";

export async function main(): Promise<string | undefined> {
  const occasion = process.env[OCCASION_VARIABLE];
  if (!occasion) throw new Error("Only Ingrained's hooks start this program.");
  const workspace = await openWorkspace(locateProject(process.cwd(), process.env), process.env);
  if (!workspace.newerFormat) await runInBackground(workspace, JSON.parse(occasion));
  return "background";
}
