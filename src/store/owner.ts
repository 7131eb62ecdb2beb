import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { lazy } from "../model/lazy.ts";
import { codeOf, quietly, UserError } from "../model/problem.ts";
import { MINUTE } from "../model/time.ts";
import { fingerprint } from "../text/plain.ts";
import { isWithin } from "./paths.ts";

/** For an owner that cannot be seen from here, or whose process id has been given to another program. */
const LONGEST_WORK = 10 * MINUTE;
/** In /proc/PID/stat, counted from after the program's name. */
const START_FIELD = 19;

/** A process id means something only on one machine, and there only in one pid namespace. */
const here = lazy(() =>
  fingerprint(
    [
      quietly(() => readFileSync("/proc/sys/kernel/random/boot_id", "latin1")),
      quietly(() => readlinkSync("/proc/self/ns/pid")),
      // A new namespace may get an old one's number. Its first process tells them apart, unless /proc is another's.
      quietly(() => readFileSync("/proc/1/stat", "latin1").replace(/.*\) /s, "").split(" ")[START_FIELD]),
      quietly(() => readlinkSync("/proc/self") !== String(process.pid) && readlinkSync("/proc/self")),
      quietly(() => statSync("/").birthtimeMs),
    ].join(),
  ),
);

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Names a piece of work: its process, its start by the steady clock that nobody sets, where it runs, and the time. */
export function newOwner(place = here()): string {
  return [process.pid, process.hrtime.bigint(), place, Date.now()].join("-");
}

export function isElsewhere(owner: string): boolean {
  return (owner.split("-")[2] ?? here()) !== here();
}

export function isAtWork(owner: string): boolean {
  const [pid, since, , at] = owner.split("-").map(Number);
  if (isElsewhere(owner)) return Math.abs(Date.now() - Number(at)) < LONGEST_WORK;
  const ms = (Number(process.hrtime.bigint()) - Number(since)) / 1e6;
  // A start that lies ahead was before the machine's last boot.
  return ms >= 0 && ms < LONGEST_WORK && isAlive(Number(pid));
}

/** Removes the drafts that killed processes have left in a state folder. */
export function removeDrafts(folder: string): void {
  for (const name of quietly(() => readdirSync(folder)) ?? []) {
    const [, owner = "", pid] = name.match(/(?:^|\.)((\d+)(?:-\w+)*)\.tmp/) ?? [];
    if (pid && !(isElsewhere(owner) ? isAtWork(owner) : isAlive(Number(pid))))
      rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** This process's marks in the locks that it holds, the latest first. It is global because each bundle has its own modules. */
export function heldMarks(): string[] {
  const shared = globalThis as { ingrainedLocks?: string[] };
  shared.ingrainedLocks ??= [];
  return shared.ingrainedLocks;
}

/** The mark in the lock that guards a file. A lock guards the folder that it lies in. */
export function markOver(file: string): string | undefined {
  return heldMarks().find((mark) => isWithin(dirname(dirname(mark)), file));
}

/** Shows other containers that this process still works, and throws if one of them has taken a lock from it. */
export function renewLocks(): void {
  for (const mark of heldMarks()) {
    try {
      utimesSync(mark, new Date(), new Date());
    } catch (error) {
      if (codeOf(error) === "ENOENT")
        throw new UserError(`Another Ingrained process took over ${dirname(mark)}.`, "Try again.");
    }
  }
}
