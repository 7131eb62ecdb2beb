import { join } from "node:path";
import { DAY, MINUTE, SECOND } from "../../../model/time.ts";
import { readRange } from "../../../store/files.ts";
import { askGit } from "../../../store/git.ts";
import { hasReftable, type Repository } from "../../../store/project.ts";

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
  return (
    /(?:^|[;&|(\n])\s*(?:git(?: -[Cc] \S+)* (?:merge|pull|rebase)|gh pr merge)(?![\w-]| +--(?:abort|quit|help))/.test(
      command,
    ) &&
    (failed ? /^(?:CONFLICT|Merge made|Fast-forward|Successfully rebased)/m.test(output) : !/up.to.date/.test(output))
  );
}
