import type { HostId } from "../../../model/event.ts";
import { describeProblem } from "../../../model/problem.ts";
import { projectPath } from "../../../store/project.ts";
import { colors, EXIT, isInteractive, plain, show, table } from "../../../terminal/terminal.ts";
import { currentWorkspace, viewedWorkspace } from "../../../terminal/workspace.ts";
import { oneLine, plural } from "../../../text/plain.ts";
import { openCatalog } from "../catalog/catalog.ts";
import { lintSkills } from "../lint.ts";
import { addSkill, dismissSkill, installedSkills, loadSkill, unmuteSkills } from "../load.ts";
import { suggestionStats } from "../outcomes.ts";

interface Output {
  json?: boolean;
}

export async function list(options: Output): Promise<void> {
  const workspace = await viewedWorkspace();
  const { muted } = suggestionStats(workspace);
  const skills = (await installedSkills(workspace)).map((skill) => ({ ...skill, muted: muted.includes(skill.name) }));
  const rows = skills.map(({ name, tier, hosts, description, risk, manual, muted }) => {
    const state = [risk && "[held back] ", manual && "[user only] ", muted && "[muted] "].find(Boolean) || "";
    return [name, tier, hosts.join(", ") || "-", oneLine(state + (risk ?? description), 70)];
  });
  show(skills, options, () => table(["skill", "tier", "kept for", "description"], rows));
}

export async function load(name: string, options: Output): Promise<void> {
  // An agent's shell has no terminal, and it must not get round `disable-model-invocation` this way.
  const text = await loadSkill(await currentWorkspace(), name, { by: isInteractive() ? "user" : "agent" });
  show({ name, text }, options, () => plain(text));
}

export async function add(name: string, options: Output & { host?: HostId }): Promise<void> {
  const folder = await addSkill(await currentWorkspace(), name, options.host);
  show({ folder }, options, () => plain(`Copied to ${folder}. Edit it there, and commit it to share it.`));
}

export async function lint(options: Output): Promise<void> {
  const workspace = await viewedWorkspace();
  const findings = lintSkills(await openCatalog(workspace, "files"));
  const errors = findings.filter(({ level }) => level === "error").length;
  const lines = findings.map(({ level, file, ...problem }) => {
    const label = level === "error" ? colors.red(level) : colors.yellow(level);
    return `${label}: ${plain(describeProblem({ ...problem, file: projectPath(workspace.project, file) }))}`;
  });
  const total = `${plural(errors, "error")}, ${plural(findings.length - errors, "warning")}.`;
  show(findings, options, () => [...lines, findings.length ? total : "No problems."].join("\n"));
  if (errors) process.exitCode = EXIT.failed;
}

export async function dismiss(name: string, options: Output): Promise<void> {
  const workspace = await currentWorkspace();
  const skill = await dismissSkill(workspace, name);
  const muted = suggestionStats(workspace).muted.includes(skill);
  show({ skill, muted }, options, () =>
    muted
      ? `${skill} is muted in this project until \`ingrained skills unmute ${skill}\`.`
      : `Dismissed ${skill} for ${plural(workspace.config.proactive_suggestions.cooldown_seconds, "second")}.`,
  );
}

export async function unmute(name: string | undefined, options: Output): Promise<void> {
  const unmuted = await unmuteSkills(await currentWorkspace(), name);
  const none = name ? `${name} is not muted.` : "No skill is muted.";
  show({ unmuted }, options, () => plain(unmuted.length ? `Unmuted ${unmuted.join(", ")}.` : none));
}
