import { isKnown } from "../model/command.ts";
import type { Entry } from "../model/journal.ts";
import { analyse, type ShellOptions } from "../shell/analyse.ts";

const MOST_NAMES = 10;

/** The variables that a command only reads, and that an earlier call of its session exported. */
export function exportedEarlier(text: string, options: ShellOptions, history: () => Entry[]): Record<string, string> {
  const read = new Set([...text.slice(0, 10_000).matchAll(/\$\{?([A-Za-z_]\w*)/g)].map(([, name = ""]) => name));
  const unset = [...read].filter((name) => !options.env?.[name] && !new RegExp(`(?<![\\w{$])${name}\\b`).test(text));
  return Object.fromEntries(
    unset.slice(0, MOST_NAMES).flatMap((name) => {
      const exports = new RegExp(`\\bexport\\b.*\\b${name}=`);
      const commands = history().flatMap((entry) => (entry.type === "result" && entry.command) || []);
      const earlier = commands.findLast((command) => exports.test(command));
      const value = earlier && analyse(`${earlier}\n: "$${name}"`, options).commands.at(-1)?.args[0];
      return value && isKnown(value) ? [[name, value]] : [];
    }),
  );
}
