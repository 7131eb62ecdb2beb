import { join } from "node:path";
import type { AgentDefinition, AgentFileWriter } from "../../hosts/agent-file.ts";
import { claudeAgentFile } from "../../hosts/claude-code/agent-file.ts";
import { codexAgentFile } from "../../hosts/codex/agent-file.ts";
import { HOSTS, type Host } from "../../model/event.ts";
import { UserError } from "../../model/problem.ts";
import { listFolder, readText, statOf } from "../../store/files.ts";
import { readFrontmatter } from "../../store/frontmatter.ts";
import type { Project } from "../../store/project.ts";
import { RUNTIME_ROOT } from "../../store/runtime.ts";
import { addTeamFile, type TeamFileChange } from "../../store/team-file.ts";

const WRITERS: Record<Host, AgentFileWriter> = { claude: claudeAgentFile, codex: codexAgentFile };

function bundledAgents(): AgentDefinition[] {
  const folder = join(RUNTIME_ROOT, "templates", "agents");
  return listFolder(folder)
    .sort()
    .map((file) => {
      const { data, body } = readFrontmatter(file, readText(join(folder, file)) ?? "");
      return { name: String(data.name), description: String(data.description), instructions: body.trim() };
    });
}

export function listAgents({ root }: Project): { name: string; description: string; installed: Host[] }[] {
  return bundledAgents().map((agent) => ({
    name: agent.name,
    description: agent.description,
    installed: HOSTS.filter((host) => statOf(join(root, WRITERS[host](agent).file))),
  }));
}

export function addAgent(project: Project, name: string, hosts: readonly Host[]): TeamFileChange[] {
  const agents = bundledAgents();
  const agent = agents.find((each) => each.name === name.toLowerCase());
  if (!agent)
    throw new UserError(`There is no agent "${name}".`, `Choose from: ${agents.map((each) => each.name).join(", ")}.`);
  return hosts.map((host) => {
    const { file, text } = WRITERS[host](agent);
    return addTeamFile(project, file, text);
  });
}
