import { fingerprint } from "../text/plain.ts";
import { createOnce, statOf } from "./files.ts";
import { prepareState } from "./format.ts";
import { below, realPath } from "./paths.ts";
import type { Project } from "./project.ts";

const markOf = ({ personal }: Project, key: string) => below(personal, "told", fingerprint(key));

export function wasTold(project: Project, key: string): boolean {
  return Boolean(statOf(markOf(project, key)));
}

/** True once for each key, whichever session asks. Looking first spares the usual case a thrown error. */
export function isFirstTelling(project: Project, key: string): boolean {
  prepareState(project);
  return !wasTold(project, key) && createOnce(markOf(project, key));
}

/** For when the state takes no mark: true once in a session, by an empty file in the temp folder. */
export async function isFirstInSession({ personal }: Project, key: string, session: string): Promise<boolean> {
  const { tmpdir } = await import("node:os");
  return createOnce(below(realPath(tmpdir()), `ingrained-told-${fingerprint(personal + key + session)}`));
}
