import { Instinct } from "../model/instinct.ts";
import type { Problem } from "../model/problem.ts";
import { readRange } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { instinctFiles } from "./files.ts";
import { withoutSecrets } from "./secrets.ts";

export interface InstinctFile {
  instincts: Instinct[];
  /** Lines that hold no record, as they were. */
  damaged: (Problem & { text: string })[];
}

/** A record may be older than the patterns that know its secret, or written by hand. The next save stores it as read. */
function parseLine(text: string): Instinct | undefined {
  try {
    const { data } = Instinct.safeParse(JSON.parse(text));
    return data && withoutSecrets(data);
  } catch {
    return undefined;
  }
}

export function readInstinctFile(file: string): InstinctFile {
  const found: InstinctFile = { instincts: [], damaged: [] };
  for (const [index, line] of readRange(file, 0).toString().split("\n").entries()) {
    const text = line.trim();
    const instinct = text && parseLine(text);
    if (instinct) found.instincts.push(instinct);
    else if (text) found.damaged.push({ file, line: index + 1, message: "is not an instinct record", text });
  }
  return found;
}

export function readInstincts(project: Project): Instinct[] {
  return readInstinctFile(instinctFiles(project).store).instincts;
}

/** Pruned instincts and expired candidates. */
export function readArchivedInstincts(project: Project): Instinct[] {
  return readInstinctFile(instinctFiles(project).archive).instincts;
}
