import { join } from "node:path";
import type { Host } from "../model/event.ts";
import type { Handler } from "./hook-table.ts";
import { IDLE_IN_OTHER_HOSTS } from "./other-hosts.ts";
import type { Launch } from "./settings.ts";

/** The script that finds a Node and runs one of our programs on it: src/entry/start.sh. */
export const START = "dist/start";

const RUNTIME_GONE = "Ingrained is off: its runtime is gone. Run `ingrained init`.";

function shellWord(word: string, platform: NodeJS.Platform): string {
  if (/^[\w./-]+$/.test(word)) return word;
  return platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A POSIX shell's line, never `args`: Codex, Cursor and Claude Code before 2.1.139 drop those without a word. */
function shellHandler(host: Host, line: string): Handler {
  // Codex runs the line in the user's own shell, which the hook must know: see pipeline/noisy-shell.ts.
  return host === "codex" ? { command: `${line} --shell "$0"` } : { command: line, ...IDLE_IN_OTHER_HOSTS };
}

/** Claude Code has started a plain sh already, and a second would cost half a millisecond on every call. */
const startLine = (host: Host, start: string, words: string) =>
  host === "claude" ? `set -- ${words}; . ${start}` : `exec /bin/sh ${start} ${words}`;

/** `script` is a path in the runtime. Windows may have no POSIX shell, so there Node comes from the PATH. */
export function personalHandler(
  host: Host,
  runtime: string,
  script: string,
  flags: string[],
  platform = process.platform,
): Handler {
  const args = [join(runtime, script), ...flags];
  const words = args.map((word) => shellWord(word, platform)).join(" ");
  if (platform === "win32")
    return host === "codex" ? { command: `node ${words}` } : { command: "node", args, ...IDLE_IN_OTHER_HOSTS };
  const start = shellWord(join(runtime, START), platform);
  // For a missing script dash exits with 2, which would block every call.
  const check = `test -r ${start} || { echo '${RUNTIME_GONE}' >&2; exit 1; }`;
  return shellHandler(host, `${check}; ${startLine(host, start, words)}`);
}

/** Holds no path of this machine, and does nothing for a teammate who has no runtime. */
export function teamHandler(host: Host, script: string, flags: string[]): Handler {
  const path = (file: string) => `"$HOME/.ingrained/runtime/${file}"`;
  const line = startLine(host, path(START), [path(script), ...flags].join(" "));
  return shellHandler(host, `test -r ${path(START)} || exit 0; ${line}`);
}

/** One definition serves every platform. The variable has no braces, or the host would paste the path in as shell code. */
export function pluginHandler(host: Host, script: string, flags: string[]): Handler {
  const root = host === "codex" ? "PLUGIN_ROOT" : "CLAUDE_PLUGIN_ROOT";
  const posix = `exec "$${root}/${START}" "$${root}/${script}" ${flags.join(" ")}`;
  const windows = (folder: string) => `node "${folder}/${script}" ${flags.join(" ")}`;
  if (host === "codex") return { ...shellHandler(host, posix), commandWindows: windows(`\${${root}}`) };
  // Without Git Bash, Claude Code runs it in PowerShell. A carriage return ends a comment there, but not in sh.
  return shellHandler(host, `#\r${windows(`$env:${root}`)}; exit\n${posix}`);
}

/** How to start one of our programs with no shell between, as hosts start an MCP server. */
export function directLaunch(runtime: string, args: string[]): Launch {
  return process.platform === "win32"
    ? { command: "node", args }
    : { command: "/bin/sh", args: [join(runtime, START), ...args] };
}
