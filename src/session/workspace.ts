import { DEFAULT_CONFIG, MODES, type Mode } from "../model/config.ts";
import type { CacheScope } from "../store/cache.ts";
import { loadSettings, type Settings } from "../store/config.ts";
import { adoptLocalState, checkFormat, NewerFormat } from "../store/format.ts";
import { attempt } from "../store/logs.ts";
import { currentBranch, type Environment, type Project } from "../store/project.ts";
import { listSome } from "../text/plain.ts";
import type { Feature } from "./feature.ts";

/** Something for the user to hear once. */
export interface Notice {
  /** The same key is never told again. */
  key: string;
  /** A function is called only when the key is new. It may find nothing to say. */
  text: string | (() => string | undefined);
}

/** A project, opened: what the hooks, the CLI and the MCP server all work from. */
export interface Workspace extends CacheScope, Pick<Settings, "config" | "problems"> {
  features: readonly Feature[];
  env: Environment;
  now: number;
  /** A hook tells them when it ends. */
  notices: Notice[];
  /** Set when the personal state is of a later format. It must then be neither read nor written. */
  newerFormat?: NewerFormat;
}

export async function openWith(
  features: readonly Feature[],
  project: Project,
  env: Environment,
  { dryRun = false } = {},
): Promise<Workspace> {
  let newerFormat: NewerFormat | undefined;
  try {
    if (!checkFormat(project) && !dryRun) adoptLocalState(project);
  } catch (error) {
    if (error instanceof NewerFormat) newerFormat = error;
  }
  const scope: CacheScope = { project, dryRun: dryRun || Boolean(newerFormat), opened: [] };
  const settings = await attempt(project, "config", () => loadSettings(scope));
  const { config = DEFAULT_CONFIG, problems = [], fromTeam = [] } = settings ?? {};
  const text = `this repository's .ingrained/config.yaml sets ${listSome(fromTeam, 8)} for you. It cannot loosen the guard.`;
  const notices = fromTeam.length ? [{ key: text, text }] : [];
  return { ...scope, features, config, problems, notices, env, now: Date.now(), newerFormat };
}

export function closeWorkspace({ opened }: Workspace): void {
  for (const shards of opened.splice(0)) shards.close();
}

export function modeOf({ env, config, project }: Workspace, isHeadless: () => boolean = () => false): Mode {
  const chosen = MODES.find((mode) => mode === env.INGRAINED_MODE?.toLowerCase()) ?? config.mode;
  if (chosen) return chosen;
  if (isHeadless()) return "autonomous";
  return /^(?:hotfix|release)\//.test(currentBranch(project.repository) ?? "") ? "hotfix" : "normal";
}
