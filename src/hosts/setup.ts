import { lazyBy } from "../model/lazy.ts";
import { FileProblem } from "../model/problem.ts";
import type { Fields } from "./adapter.ts";
import { ourHandlers, type PlacedHandler } from "./hook-table.ts";
import type { HostHome } from "./settings.ts";
import { readSettings } from "./settings-file.ts";

/** Where a host would be started. */
export interface HostPlace extends HostHome {
  root: string;
  /** The main checkout, or `root` where there is none. */
  checkout: string;
}

/** A file from which the host takes some of our handlers. */
export interface HookSource {
  file: string;
  handlers: PlacedHandler[];
  /** Set for a plugin: its version, and the variables that the host gives to its handlers. */
  plugin?: { id: string; version: string; env: Record<string, string> };
  /** Set by a host that asks for the user's trust in each handler. */
  trust?: Trust[];
}

export interface Trust {
  event: string;
  trusted: boolean;
  /** Set when it was an earlier definition that the user trusted. */
  changed: boolean;
  disabled: boolean;
}

/** A reason why the host would not run our hooks. */
export interface Obstacle {
  message: string;
  fix: string;
  /** Set when all that is missing is the user's trust. */
  untrusted?: boolean;
}

/** What a host would make of its files. */
export interface HostSetup {
  sources: HookSource[];
  obstacles: Obstacle[];
}

/** Reads each file once. One that the host could not read counts as empty, and as an obstacle. */
export function settingsReader(obstacles: Obstacle[]): (file: string) => Fields {
  return lazyBy((file) => {
    try {
      return readSettings(file);
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
      obstacles.push({ message: error.message, fix: "Fix that file. Until then nothing in it takes effect." });
      return {};
    }
  });
}

export function hookSource(file: string, settings: Fields, plugin?: HookSource["plugin"]): HookSource[] {
  const handlers = ourHandlers(settings);
  return handlers.length ? [{ file, handlers, plugin }] : [];
}
