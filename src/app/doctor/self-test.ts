import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PlacedHandler } from "../../hosts/hook-table.ts";
import { samplePayload } from "../../hosts/sample-payload.ts";
import { valueAt } from "../../hosts/settings-file.ts";
import type { HookSource } from "../../hosts/setup.ts";
import { SECOND } from "../../model/time.ts";
import { writePrivate } from "../../store/files.ts";
import { readJournal } from "../../store/journal.ts";
import { type Environment, installRecordFile, locateProject, type Project } from "../../store/project.ts";
import { oneLine } from "../../text/plain.ts";

const SESSION = "self-test";
/** It is only ever shown to the guard. */
const DESTRUCTIVE = "mkfs.ext4 /dev/sdz9";

/** A project of its own, so that nothing reaches the user's journals or audit log. */
function scratchProject(folder: string, env: Environment): Project {
  mkdirSync(join(folder, ".git"));
  writeFileSync(join(folder, ".git", "HEAD"), "ref: refs/heads/main\n");
  const project = locateProject(folder, env);
  writePrivate(installRecordFile(project), "{}");
  writePrivate(join(project.personal, "config.yaml"), "guard: { enabled: true }");
  return project;
}

function runHandler({ event, handler }: PlacedHandler, shell: string, project: Project, env: Environment) {
  const file = join(project.personal, "payload");
  writeFileSync(file, samplePayload(event, SESSION, project.root, event === "PreToolUse" ? DESTRUCTIVE : "ls"));
  // Node's pipes are sockets, on which bash would read ~/.bashrc. Under a host it does not.
  const input = openSync(file, "r");
  const expand = (text: string) => text.replace(/\$\{(\w+)\}/g, (whole, name) => env[name] ?? whole);
  const line = (process.platform === "win32" && handler.commandWindows) || handler.command;
  try {
    return spawnSync(expand(line), handler.args?.map(expand) ?? [], {
      shell: !handler.args && shell,
      cwd: project.root,
      env,
      stdio: [input, "pipe", "pipe"],
      encoding: "utf8",
      timeout: 10 * SECOND,
    });
  } finally {
    closeSync(input);
  }
}

/** As for a host, the whole output must be the JSON. */
function isRefusal(output: string): boolean {
  try {
    return /^(?:deny|ask)$/.test(String(valueAt(JSON.parse(output), ["hookSpecificOutput", "permissionDecision"])));
  } catch {
    return false;
  }
}

function failureOf(placed: PlacedHandler, shell: string, project: Project, env: Environment): string | undefined {
  const { event } = placed;
  const before = readJournal(project, SESSION).end;
  const { status, stdout, stderr, error } = runHandler(placed, shell, project, env);
  const blocks = status === 2 && stderr.includes("Ingrained");
  if (status !== 0 && !blocks) {
    const cause = stderr?.match(/^\w*Error.*/m)?.[0] ?? (stderr || error?.message) ?? `exit ${status}`;
    return `${event} failed: ${oneLine(cause, 200)}`;
  }
  if (readJournal(project, SESSION).end === before) return `${event} ran, but did nothing`;
  if (event === "PreToolUse" && !blocks && !isRefusal(stdout))
    return `PreToolUse did not stop \`${DESTRUCTIVE}\`${stdout && `; it printed: ${oneLine(stdout, 80)}`}`;
  return undefined;
}

/** Runs each handler as the host would, in the host's `shell`. Returns the first failure. */
export function selfTest({ handlers, plugin }: HookSource, shell: string, userEnv: Environment): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), "ingrained-self-test-"));
  try {
    const project = scratchProject(folder, userEnv);
    const env = { ...userEnv, ...plugin?.env, CLAUDE_PROJECT_DIR: project.root, INGRAINED_OFF: undefined };
    for (const handler of handlers) {
      const failure = failureOf(handler, shell, project, env);
      if (failure) return failure;
    }
    return undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 20, retryDelay: 50 });
  }
}
