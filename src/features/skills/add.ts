import { cpSync, lstatSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Host } from "../../hosts/host.ts";
import { HOSTS, hostOf } from "../../hosts/index.ts";
import type { HostId } from "../../model/event.ts";
import { UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { statOf } from "../../store/files.ts";
import { realPath } from "../../store/paths.ts";
import { projectPath } from "../../store/project.ts";
import { writeAsOwner } from "../../store/root.ts";
import { confine } from "../../store/team-file.ts";
import { openCatalog } from "./catalog/catalog.ts";
import { requireSkill } from "./catalog/require-skill.ts";

/** The host whose folder the project already has. Ingrained serves the skill to the others. */
function hostInUse({ project }: Workspace): Host {
  return HOSTS.find((host) => statOf(dirname(join(project.root, host.projectSkills)))) ?? HOSTS[0];
}

/** Copies a skill into the project, and returns its new folder. It never replaces one. */
export async function addSkill(workspace: Workspace, name: string, id?: HostId): Promise<string> {
  const host = id ? hostOf(id) : hostInUse(workspace);
  const { project } = workspace;
  const skill = requireSkill(await openCatalog(workspace, "files"), name);
  if (skill.risk)
    throw new UserError(`The skill "${skill.name}" is held back: it ${skill.risk}.`, `Review ${skill.path}.`);
  const folder = join(project.root, host.projectSkills, skill.name.replace(/^.*:/, ""));
  const shown = projectPath(project, folder);
  if (lstatSync(folder, { throwIfNoEntry: false }))
    throw new UserError(`${shown} already exists.`, "Edit it there, or remove it to copy the skill afresh.");
  const target = confine(project, folder);
  // The hosts skip hidden folders, so an interrupted copy is never taken for a skill.
  const draft = join(dirname(target), ".ingrained-copy");
  writeAsOwner(target, () => {
    rmSync(draft, { recursive: true, force: true });
    cpSync(realPath(dirname(skill.path)), draft, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => basename(path) !== ".git",
    });
    renameSync(draft, target);
  });
  return shown;
}
