import { posix } from "node:path";
import type { Entry } from "../../../model/journal.ts";
import { scriptOf } from "../../../shell/tasks.ts";
import { isIn } from "../../../shell/word-list.ts";
import { fingerprint } from "../../../text/plain.ts";
import { type Action, actionsOf, commandLine, purposeOf, SETS_UP_SHELL, spelled } from "./actions.ts";
import { findFixes } from "./fixes.ts";
import type { Observation, Result } from "./observation.ts";

const REPEATS = 3;
const MOST_RECENT_EDITS = 20;
const EDITED_FILES = "<edited files>";

/** From the narrowest to the widest. */
function globsOf(path: string): string[] {
  const escaped = path.replace(/[*?[\]{}()!+@|\\]/g, "\\$&");
  const { dir, ext } = posix.parse(escaped);
  return ext ? [dir ? `${dir}/*${ext}` : escaped, `**/*${ext}`] : [escaped];
}

/** The command line, with the files that were just edited left open, since they differ each time. */
function generalised(action: Action, edited: readonly string[]): string {
  const { outer, folder } = action;
  const words = outer.words.filter(({ text }) => !edited.includes(posix.join(folder, text)));
  const text = words.length < outer.words.length ? `${spelled({ ...outer, words })} ${EDITED_FILES}` : action.text;
  return commandLine([{ text, folder }]);
}

/** The commands in a result that could be something to do after editing these files. */
export function followUpsIn(result: Result, edited: readonly string[]): string[] {
  if (!edited.length || !(result.acts || (result.run && result.rewrites))) return [];
  return actionsOf(result)
    .filter((action) => {
      const { core, folder, repeatable } = action;
      const servesNextCommand = isIn(`${SETS_UP_SHELL} chmod`, core.program);
      const triesOwnEdit = edited.includes(posix.join(folder, scriptOf(core) ?? ""));
      return repeatable && !triesOwnEdit && !servesNextCommand && isIn("prepares formats task", purposeOf(action));
    })
    .map((action) => generalised(action, edited));
}

/** Commands that followed edits to the same kind of file three times. */
function findPatterns(history: readonly Entry[], from: number): Observation[] {
  const found: Observation[] = [];
  const lastRun = new Map<string, number>();
  const counts = new Map<string, number>();
  const learned = new Set<string>();
  let edits: { path: string; index: number }[] = [];
  for (const [index, entry] of history.entries()) {
    if (entry.type === "prompt" || entry.type === "start") edits = [];
    if (entry.type !== "result") continue;
    const own = (entry.edited ?? []).filter((path) => !/^(?:\/|\w:)/.test(path));
    if (own.length) edits = [...edits, ...own.map((path) => ({ path, index }))].slice(-MOST_RECENT_EDITS);
    if (entry.outcome === "failure" || entry.outcome === "cancelled") continue;
    const paths = edits.map(({ path }) => path);
    for (const command of followUpsIn(entry, paths)) {
      const fresh = edits.filter((edit) => edit.index > (lastRun.get(command) ?? -1)).map(({ path }) => globsOf(path));
      lastRun.set(command, index);
      const narrow = command.includes(EDITED_FILES) ? [] : fresh.flatMap((globs) => globs[0] ?? []);
      const globs = [...new Set([...narrow, ...fresh.flatMap((globs) => globs.slice(-1))])];
      for (const glob of globs) counts.set(`${glob}\n${command}`, (counts.get(`${glob}\n${command}`) ?? 0) + 1);
      const edited = globs.find((glob) => counts.get(`${glob}\n${command}`) === REPEATS);
      if (!edited || learned.has(command)) continue;
      learned.add(command);
      if (index < from) continue;
      found.push({
        origin: "pattern",
        key: fingerprint(`pattern ${edited} ${command}`),
        observation: `After editing ${edited}`,
        behavior: `Run \`${command}\` after editing ${edited}.`,
        trigger: { edited },
        command,
        at: entry.at,
      });
    }
  }
  return found;
}

/** The lessons in a session's journal that became evident at or after index `from`. */
export function observe(history: readonly Entry[], from: number): Observation[] {
  return [...findFixes(history, from), ...findPatterns(history, from)].sort((a, b) => a.at - b.at);
}
