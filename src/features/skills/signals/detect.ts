import { join } from "node:path";
import type { RunKind } from "../../../model/journal.ts";
import { DAY, MINUTE, SECOND, sharedTime } from "../../../model/time.ts";
import { readRange } from "../../../store/files.ts";
import { askGit } from "../../../store/git.ts";
import { hasReftable, type Repository } from "../../../store/project.ts";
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

type IsAfter = (event: "merge" | "clone") => boolean;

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

/** `request` is the user's own prose, without what they pasted. */
export function promptSignals(detectors: readonly Detector[], request: string): Signal[] {
  const lower = request.toLowerCase();
  const guarded = guardedSearches();
  return detectors
    .filter((detector) => mayMatch(detector, lower))
    .filter((each) => guarded(each, () => matchesAny(each.prompt, request) && !matchesAny(each.unless, request)))
    .map(({ signal }) => signal);
}

const MERGE_IS_RECENT = 30 * MINUTE;

/** A reftable keeps the log packed, so there git is asked to write the line. */
function lastLogLine(repository: Repository): string {
  if (!hasReftable(repository)) return readRange(join(repository.gitDir, "logs", "HEAD"), -2048).toString();
  const line = askGit(repository.root, ["reflog", "-1", "--no-show-signature", "--date=raw", "--format=%gd%x09%gs"]);
  return line?.replace(/^HEAD@\{(.*?)\}/, " $1") ?? "";
}

/** The last thing that moved HEAD. Reading git's own log also sees what the user did in another terminal. */
function lastMove(repository: Repository | undefined): { at: number; action: string } | undefined {
  const log = repository && lastLogLine(repository);
  const [, seconds, action] = log?.match(/ (\d+) [+-]\d{4}\t(.*)\n?$/) ?? [];
  return action ? { at: Number(seconds) * SECOND, action } : undefined;
}

export function isFreshClone(repository: Repository | undefined, now: number): boolean {
  const move = lastMove(repository);
  return move ? move.action.startsWith("clone:") && Math.abs(now - move.at) < DAY : false;
}

export function isAfterMerge(repository: Repository | undefined, now: number, seenAt = 0): boolean {
  const move = lastMove(repository);
  const movedAt = move && /^(?:merge|pull|rebase.*\(finish\)|commit \(merge\))/.test(move.action) ? move.at : 0;
  return [seenAt, movedAt].some((at) => Math.abs(now - at) < MERGE_IS_RECENT);
}

/** Whether a command brought another line of work into this one, with or without conflicts. */
export function hasMerged(command: string, output: string, failed: boolean): boolean {
  const merges =
    /(?:^|[;&|(\n])\s*(?:git(?: -[Cc] \S+)* (?:merge|pull|rebase)|gh pr merge)(?![\w-]| +--(?:abort|quit|help))/;
  if (!merges.test(command)) return false;
  return failed
    ? /^(?:CONFLICT|Merge made|Fast-forward|Successfully rebased)/m.test(output)
    : !/up.to.date/.test(output);
}
