import { statOf } from "../../store/files.ts";
import { below, isWithin } from "../../store/paths.ts";
import { installRecordFile, type Project } from "../../store/project.ts";
import { fingerprint } from "../../text/plain.ts";

type Part = "lines" | "contents" | "copies" | "git" | "scans" | "writers" | "offers" | "pending" | "lock";

export function placeOf({ personal }: Project, part: Part, ...names: string[]): string {
  return below(personal, "checkpoints", part, ...names);
}

/** Holds the process id of the background checkpoint that is being taken. */
export function pendingFile(project: Project): string {
  return placeOf(project, "pending", project.worktree);
}

/** Exists from a call's checkpoint until its result. */
export function offerFile(project: Project, call: string): string {
  return placeOf(project, "offers", fingerprint(call));
}

/** Holds the undo that a call is about to run, for the case that its shell may not write in the store. */
export function handoverFile(project: Project, call: string): string {
  return `${offerFile(project, call)}.undo`;
}

/** What `ingrained undo` says in that case. */
export const HANDED_OVER =
  "This shell cannot write in .git, so Ingrained's hook does this undo as soon as the command ends.";

/** A home folder, or any folder that an agent happened to be started in, is not ours to copy. */
export function mayScanWhole(project: Project): boolean {
  return !isWithin(project.root, project.home) && Boolean(project.repository ?? statOf(installRecordFile(project)));
}
