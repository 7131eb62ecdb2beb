import { join } from "node:path";
import { readRange, statOf } from "./files.ts";
import { pathWithin } from "./paths.ts";

/** The submodules that a worktree declares and has checked out, from its root. */
export function submodulesOf(root: string): string[] {
  const settings = readRange(join(root, ".gitmodules"), 0, 1024 * 1024).toString();
  const declared = [...settings.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*)/gim)];
  const paths = declared.flatMap(([, path = ""]) => pathWithin(root, join(root, path.trim())) || []);
  return paths.filter((path) => statOf(join(root, path, ".git")));
}
