import { SECOND, sharedTime } from "../../../model/time.ts";
import { compileGlob } from "../../../text/globs.ts";
import { injectionRisk } from "../../../text/injection.ts";
import { oneLine } from "../../../text/plain.ts";
import type { Installed } from "../catalog/discover.ts";
import type { SignalDefinition } from "../catalog/schema.ts";
import { listOf } from "../catalog/skill-file.ts";
import type { Detector, Glob } from "./detect.ts";
import type { LayeredSignal } from "./layers.ts";

const DEFAULT_CONFIDENCE = 0.75;

/** Letter case counts only if the glob has a capital. */
function fileGlob(written: string): Glob {
  const { literal, source } = compileGlob(written.replace(/^\.?\/$/, "") || "**", { slashMarksFolder: true });
  return [literal, source, /[A-Z]/.test(written) ? "" : "i"];
}

function compileDetector(definition: SignalDefinition, id: string, skill: string, trusted: boolean): Detector {
  const { files, except, prompt, unless, command, output, run, words, reason } = definition;
  const list = <T>(value: T | T[] | undefined) => (value === undefined ? undefined : ([value].flat() as T[]));
  const signal_type = definition.signal_type ?? (files ? "file" : prompt ? "task" : "error");
  const isNegated = (glob: string) => /^!(?!\()/.test(glob);
  const excluded = [
    ...listOf(except),
    ...listOf(files)
      .filter(isNegated)
      .map((glob) => glob.slice(1)),
  ];
  const stated = reason && !injectionRisk(reason) ? oneLine(reason, 120) : undefined;
  return {
    signal: {
      skill,
      confidence: definition.confidence ?? DEFAULT_CONFIDENCE,
      reason: stated ?? `the skill is meant for this ${signal_type}`,
      signal_type,
      rule: signal_type === "error" ? id : undefined,
    },
    files: files
      ? listOf(files)
          .filter((glob) => !isNegated(glob))
          .map(fileGlob)
      : undefined,
    except: excluded.length ? excluded.map(fileGlob) : undefined,
    prompt: list(prompt),
    unless: list(unless),
    command: list(command),
    output: list(output),
    run: list(run),
    words: list(words)?.map((word) => word.toLowerCase()),
    atLeast: definition.at_least,
    failed: definition.failed,
    after: definition.after,
    trusted,
  };
}

function ownDetectors({ skill, file: { fields } }: Installed): Detector[] {
  const definitions = [fields.signals ?? []].flat().filter((signal) => typeof signal !== "string");
  return [...definitions, ...(listOf(fields.paths).length ? [{ files: listOf(fields.paths) }] : [])].map(
    (definition, index) => compileDetector(definition, `own.${index}`, skill.name, skill.tier === "bundled"),
  );
}

/** One shard for each kind of event, so that a hook parses only the detectors that could fire. */
export function compileSignals(definitions: readonly LayeredSignal[], offered: readonly Installed[]) {
  const names = new Map(offered.map(({ skill }) => [skill.name.toLowerCase(), skill.name]));
  // Even making a pattern of a glob can take seconds. A signal whose globs do is left out.
  const inTime = sharedTime(SECOND, 2 * SECOND);
  const compiled = (isTrusted: boolean, compile: () => Detector[]) =>
    isTrusted ? compile() : (inTime(compile)?.value ?? []);
  const own = offered.flatMap((each) => compiled(each.skill.tier === "bundled", () => ownDetectors(each)));
  const layered = definitions.flatMap((definition) => {
    const skill = names.get(definition.skill?.replace(/^.*:/, "").toLowerCase() ?? "");
    const { id, trusted } = definition;
    return skill ? compiled(trusted, () => [compileDetector(definition, id, skill, trusted)]) : [];
  });
  // The user's own skills come first, since the queue keeps the order in which signals arrive.
  const detectors = [...own, ...layered];
  const isOfCall = ({ command, output, run }: Detector) => command ?? output ?? run;
  return {
    "file-detectors": detectors.filter(({ files }) => files),
    "prompt-detectors": detectors.filter(({ prompt }) => prompt),
    "call-detectors": detectors.filter(isOfCall),
    "start-detectors": detectors.filter(
      (each) => each.after === "clone" && !(isOfCall(each) ?? each.files ?? each.prompt),
    ),
  };
}
