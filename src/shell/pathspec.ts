import { isKnown, type Word } from "../model/command.ts";
import { isWithin } from "../store/paths.ts";
import { resolveIn } from "./scope.ts";
import { matchesWildcard } from "./wildcard.ts";

/** Whether a pathspec covers a file. One that cannot be followed covers everything. */
export function pathspecCovers({ text }: Word, folder: string, file: string): boolean {
  if (!isKnown(text) || text.startsWith(":")) return true;
  const path = resolveIn(folder, text);
  return isWithin(path, file) || (/[*?[]/.test(text) && matchesWildcard(`${path}*`, file));
}

/** The paths that pathspecs name, if every one of them is a plain path. */
export function literalPaths(specs: readonly Word[] | undefined, folder: string): string[] | undefined {
  const isLiteral = ({ text }: Word) => isKnown(text) && !/[*?[]|^:/.test(text);
  return specs?.every(isLiteral) ? specs.map(({ text }) => resolveIn(folder, text)) : undefined;
}
