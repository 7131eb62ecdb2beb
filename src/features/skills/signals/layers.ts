import { join } from "node:path";
import { FileProblem, type Problem } from "../../../model/problem.ts";
import { timeForFiles } from "../../../model/time.ts";
import { readText } from "../../../store/files.ts";
import type { Project } from "../../../store/project.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { readTeamFile } from "../../../store/team-file.ts";
import { parseYaml } from "../../../store/yaml.ts";
import { injectionRisk } from "../../../text/injection.ts";
import { type SignalDefinition, SignalsFile } from "../catalog/schema.ts";

export interface LayeredSignal extends SignalDefinition {
  id: string;
  /** The last file that set any of its keys. */
  file: string;
  /** No user's file has set one of its patterns, so they need no time limit. */
  trusted: boolean;
}

const BUILT_IN = join(RUNTIME_ROOT, "templates", "signals.yaml");
const PATTERNS = ["files", "except", "prompt", "unless", "command", "output"] as const;

/** In the order in which they are merged. */
export function signalFiles({ user, team, personal }: Project): string[] {
  return [...new Set([user, team, personal])].map((folder) => join(folder, "signals.yaml"));
}

function faultOf({
  skill,
  files,
  prompt,
  command,
  output,
  run,
  after,
  reason = "",
}: LayeredSignal): string | undefined {
  if (!skill) return "needs a `skill`, or the `id` of an earlier signal";
  if (!(files ?? prompt ?? command ?? output ?? run ?? after))
    return "needs one of `files`, `prompt`, `command`, `output`, `run` or `after`";
  const risk = injectionRisk(reason);
  return risk && `has a \`reason\` that ${risk}`;
}

function overlay(earlier: LayeredSignal | undefined, later: SignalDefinition, id: string, file: string): LayeredSignal {
  const rewritten = PATTERNS.some((key) => later[key] !== undefined);
  const trusted = file === BUILT_IN || (Boolean(earlier?.trusted) && !rewritten);
  // The earlier `words` were chosen for the earlier patterns.
  const words = (later.prompt ?? later.command ?? later.output) ? undefined : earlier?.words;
  return { ...earlier, words, ...later, id, file, trusted };
}

/** The built-in signals with the user's, the team's and the personal file laid over them. */
export function readSignalFiles(project: Project, lastGood: Record<string, SignalDefinition[]> = {}) {
  const layers: typeof lastGood = {};
  const merged = new Map<string, LayeredSignal>();
  const problems: Problem[] = [];
  const inTime = timeForFiles();
  for (const [layer, file] of [BUILT_IN, ...signalFiles(project)].entries()) {
    try {
      const text = file === join(project.team, "signals.yaml") ? readTeamFile(project, file) : readText(file);
      layers[file] = (text && inTime(file, () => parseYaml(file, text, SignalsFile).signals)) || [];
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      problems.push(error.problem);
      layers[file] = lastGood[file] ?? [];
    }
    for (const [index, definition] of layers[file].entries()) {
      const id = definition.id ?? `${layer}.${index}`;
      const signal = overlay(merged.get(id), definition, id, file);
      const fault = faultOf(signal);
      if (fault) problems.push({ file, message: `signal ${definition.id ?? index + 1} ${fault}` });
      else merged.set(id, signal);
    }
  }
  return { definitions: [...merged.values()].filter(({ enabled }) => enabled !== false), layers, problems };
}
