import type { HookContext } from "../../session/context.ts";
import { isFirstTelling } from "../../store/told.ts";

export interface Notice {
  text: string;
  /** The same key is never told again. */
  key: string;
}

const MOST_AT_ONCE = 3;

export function tellOnce({ project, dryRun, tell }: HookContext, notices: readonly Notice[]): void {
  if (dryRun) return;
  const fresh = notices.filter(({ key }) => isFirstTelling(project, `memory ${key}`));
  for (const { text } of fresh.slice(0, MOST_AT_ONCE)) tell(`Ingrained: ${text}`);
  if (fresh.length > MOST_AT_ONCE) tell("Ingrained: `ingrained memory check` lists these and more.");
}
