import { HOSTS, type Host } from "../../model/event.ts";
import { describeTeamFiles, show } from "../../terminal/terminal.ts";
import { currentWorkspace } from "../../terminal/workspace.ts";
import { addAgent, listAgents } from "../install/agents.ts";

export async function runList(options: { json?: boolean }): Promise<void> {
  const { project } = await currentWorkspace({ dryRun: true });
  show(listAgents(project), options, (agents) =>
    agents
      .map(({ name, description, installed }) => {
        const state = installed.length ? `added for ${installed.join(" and ")}` : "not added";
        return `${name} (${state})\n  ${description}`;
      })
      .join("\n\n"),
  );
}

export async function runAdd(name: string, options: { host?: Host; json?: boolean }): Promise<void> {
  const { project } = await currentWorkspace({ dryRun: true });
  show(addAgent(project, name, options.host ? [options.host] : HOSTS), options, describeTeamFiles);
}
