import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readText } from "./files.ts";
import type { Project } from "./project.ts";
import { writeAsOwner } from "./root.ts";
import { confine } from "./team-file.ts";

/** `file` is from the project's root. `kept` is a file that differs from ours, and so was left alone. */
export interface TeamFileChange {
  file: string;
  action: "created" | "updated" | "unchanged" | "kept";
}

/** Puts a template into the project. From then on it is the team's, and is never written over. */
export function addTeamFile(project: Project, file: string, text: string): TeamFileChange {
  const real = confine(project, join(project.root, file));
  const present = readText(real);
  if (present !== undefined) return { file, action: present.replaceAll("\r\n", "\n") === text ? "unchanged" : "kept" };
  writeAsOwner(real, () => writeFileAtomic.sync(real, text));
  return { file, action: "created" };
}
