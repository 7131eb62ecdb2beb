import { lazy } from "../../model/lazy.ts";
import { sharedTime } from "../../model/time.ts";
import type { Project } from "../../store/project.ts";
import { type Claim, claimsIn, covers, readClaim } from "../../text/claims.ts";
import { readMemory } from "./file/places.ts";

/** Past it, a text counts as not yet said. */
const LIMIT_MS = 2000;

function claimsOf(project: Project, file: string): Claim[] {
  try {
    return claimsIn(readMemory(project, file));
  } catch {
    // These files are the host's, and it is the host's business if one cannot be read.
    return [];
  }
}

/** Gives a function that names the one of `files`, such as CLAUDE.md, which already says a text. */
export function saidIn(project: Project, files: readonly string[]): (text: string) => string | undefined {
  const known = lazy(() =>
    files.map((file) => ({ file, claims: claimsOf(project, file) })).filter(({ claims }) => claims.length),
  );
  const inTime = lazy(() => sharedTime(LIMIT_MS, LIMIT_MS));
  const find = (text: string) => {
    const claim = known().length ? readClaim(text) : undefined;
    return claim && known().find(({ claims }) => claims.some((said) => covers(said, claim)))?.file;
  };
  return (text) => inTime()(() => find(text))?.value;
}
