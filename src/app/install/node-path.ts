import { rmSync } from "node:fs";
import { join } from "node:path";
import { removeFile, statOf, writePrivate } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";

/** Both are read by src/entry/start.sh, which also makes the marks. */
const pathFile = ({ user }: Project) => join(user, "node-path");
const removeMarks = ({ user }: Project) => rmSync(join(user, "told-no-node"), { recursive: true, force: true });

/** From now on the hooks run on this process's Node, whatever their PATH holds. */
export function recordNode(project: Project): void {
  // A folder that root made in another user's home would shut that user out.
  if (!statOf(project.user) && process.getuid?.() === 0 && statOf(project.home)?.uid !== 0) return;
  writePrivate(pathFile(project), `${process.execPath}\n`);
  removeMarks(project);
}

export function forgetNode(project: Project): void {
  removeFile(pathFile(project));
  removeMarks(project);
}
