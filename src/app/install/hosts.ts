import { basename, delimiter, dirname, join } from "node:path";
import { claudeSettings } from "../../hosts/claude-code/settings.ts";
import { codexSettings } from "../../hosts/codex/settings.ts";
import { type HostSettings, hostHome } from "../../hosts/settings.ts";
import { HOSTS, type Host } from "../../model/event.ts";
import { statOf } from "../../store/files.ts";
import type { Environment, Project } from "../../store/project.ts";

export const SETTINGS: Record<Host, HostSettings> = { claude: claudeSettings, codex: codexSettings };

function isOnPath(program: string, { PATH = "", PATHEXT = "" }: Environment): boolean {
  const names = ["", ...PATHEXT.split(";")].map((extension) => program + extension);
  return PATH.split(delimiter).some((folder) => folder && names.some((name) => statOf(join(folder, name))?.isFile()));
}

/** The hosts that this user has. An editor's extension leaves a folder, but no program on the PATH. */
export function detectHosts({ home }: Project, env: Environment): Host[] {
  return HOSTS.filter((host) => {
    const settings = SETTINGS[host];
    return statOf(dirname(settings.userHooks(hostHome(settings, home, env)))) || isOnPath(host, env);
  });
}

/** Undefined outside git, and for the worktrees of a bare repository. */
export function mainCheckout({ repository }: Project): string | undefined {
  if (!repository) return undefined;
  if (repository.gitDir === repository.commonDir) return repository.root;
  return basename(repository.commonDir) === ".git" ? dirname(repository.commonDir) : undefined;
}
