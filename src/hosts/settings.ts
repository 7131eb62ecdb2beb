import { resolve } from "node:path";
import type { Environment } from "../store/project.ts";
import type { HookDialect } from "./hook-table.ts";

/** Where one user's copy of a host keeps its files. */
export interface HostHome {
  home: string;
  /** Set when the host's environment variable moves its folder. */
  moved?: string;
}

/** An entry of a settings file. */
export interface Registration {
  file: string;
  format: "json" | "toml";
  path: string[];
  value: Record<string, unknown>;
}

/** A program to start, with no shell between. */
export interface Launch {
  command: string;
  args: string[];
}

/** Where a host is installed into. */
export interface HostSettings {
  title: string;
  /** The variable that moves the host's folder. */
  variable: string;
  /** The name of that folder, in the home folder and in a project. */
  folderName: string;
  dialect: HookDialect;
  /** Whether the host reads a hooks file that begins with a byte order mark. */
  readsBom: boolean;
  /** The shell in which the host runs a handler's `command`. */
  hookShell(): string;
  userHooks(at: HostHome): string;
  /** From the project's root. */
  teamHooks: string;
  /** A personal hooks file, from the main checkout's root, that also serves its subfolders and worktrees. */
  localHooks?: string;
  userSkills(at: HostHome): string;
  /** Without `checkout` the server starts in every project. It is given only to a host that has `localHooks`. */
  server(at: HostHome, launch: Launch, checkout?: string): Registration;
  /** What the user must still do before the hooks run. */
  stepLeft?: string;
}

export function hostHome({ variable }: HostSettings, home: string, env: Environment): HostHome {
  return { home, moved: env[variable] ? resolve(env[variable]) : undefined };
}
