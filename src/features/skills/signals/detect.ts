import type { RunKind } from "../../../model/journal.ts";
import { sharedTime } from "../../../model/time.ts";
import type { Signal } from "../skill.ts";

/** A lower-case word that every matching path holds, then a regular expression and its flags. */
export type Glob = [word: string, source: string, flags: string];

/** A compiled signal definition. */
export interface Detector {
  signal: Signal;
  files?: Glob[];
  except?: Glob[];
  prompt?: string[];
  unless?: string[];
  command?: string[];
  output?: string[];
  run?: RunKind[];
  words?: string[];
  atLeast?: number;
  failed?: boolean;
  after?: "merge" | "clone";
  trusted: boolean;
}

export interface FinishedCall {
  command: string;
  output: string;
  run?: RunKind;
  failed: boolean;
}

const READING_COUNTS = 0.5;
const FOREIGN_FOLDERS = ["node_modules", "vendor", "site-packages", ".venv", "third_party"];
const LINE_LENGTH = 400;

const PATTERN_LIMIT_MS = 50;
const LIMIT_IN_ALL_MS = 300;

/** For one event's searches. A user's pattern can backtrack without end, and one that runs out of time finds nothing. */
function guardedSearches() {
  const inTime = sharedTime(PATTERN_LIMIT_MS, LIMIT_IN_ALL_MS);
  return <T>({ trusted }: Detector, search: () => T) => (trusted ? search() : inTime(search)?.value);
}

function matchesAny(patterns: readonly string[] | undefined, text: string): boolean {
  return patterns?.some((source) => new RegExp(source, "i").test(text)) ?? false;
}

function mayMatch({ words }: Detector, lower: string): boolean {
  return words?.some((word) => lower.includes(word)) ?? true;
}

/** `paths` are relative to the project. */
export function fileSignals(detectors: readonly Detector[], paths: readonly string[], edited: boolean): Signal[] {
  const own = paths.filter((path) => !path.split("/").some((folder) => FOREIGN_FOLDERS.includes(folder)));
  const hasWord = (path: string, [word]: Glob) => path.toLowerCase().includes(word);
  const fits = (path: string, globs: readonly Glob[] = []) =>
    globs.some((glob) => hasWord(path, glob) && new RegExp(glob[1], glob[2]).test(path));
  const guarded = guardedSearches();
  return detectors.flatMap((detector) => {
    const { signal, files, except } = detector;
    const likely = own.filter((path) => files?.some((glob) => hasWord(path, glob)));
    const found =
      likely.length && guarded(detector, () => likely.find((path) => fits(path, files) && !fits(path, except)));
    if (!found) return [];
    // Anyone can name a file, so only a plain name is repeated to the agent.
    const name = found.slice(found.lastIndexOf("/") + 1);
    const shown = /^[\w.@+-]{1,60}$/.test(name) ? name : "a file";
    const reason = `${shown} was ${edited ? "edited" : "read"}: ${signal.reason}`;
    return { ...signal, reason, confidence: signal.confidence * (edited ? 1 : READING_COUNTS) };
  });
}

function countLines(detector: Detector, output: string): number {
  const patterns = detector.output?.map((source) => new RegExp(source, "i")) ?? [];
  return output
    .split("\n")
    .map((line) => line.slice(0, LINE_LENGTH).trimEnd())
    .filter((line) => mayMatch(detector, line.toLowerCase()) && patterns.some((pattern) => pattern.test(line))).length;
}

export function callSignals(detectors: readonly Detector[], call: FinishedCall, isAfter: IsAfter): Signal[] {
  const { output } = call;
  const command = call.command.slice(0, 2000);
  const lower = `${command}\n${output}`.toLowerCase();
  const guarded = guardedSearches();
  return detectors.flatMap((detector) => {
    const { signal, run, failed, after, atLeast } = detector;
    if ((failed && !call.failed) || (run && !run.some((kind) => kind === call.run))) return [];
    if (!mayMatch(detector, lower)) return [];
    const seen = guarded(detector, () => {
      if (detector.command && !matchesAny(detector.command, command)) return 0;
      return detector.output ? countLines(detector, output) : 1;
    });
    if (!seen || (after && !isAfter(after))) return [];
    return atLeast ? { ...signal, tally: { seen, needed: atLeast } } : signal;
  });
}

export type IsAfter = (event: "merge" | "clone") => boolean;

/** `request` is the user's own prose, without what they pasted. */
export function promptSignals(detectors: readonly Detector[], request: string): Signal[] {
  const lower = request.toLowerCase();
  const guarded = guardedSearches();
  return detectors
    .filter((detector) => mayMatch(detector, lower))
    .filter((each) => guarded(each, () => matchesAny(each.prompt, request) && !matchesAny(each.unless, request)))
    .map(({ signal }) => signal);
}
