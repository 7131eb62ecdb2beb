import { isDeepStrictEqual } from "node:util";
import { type Fields, fieldsOf } from "../../hosts/adapter.ts";
import { commandLine } from "../../hosts/hook-table.ts";
import type { Empties } from "./json-edit.ts";

/** How a file was when `init` first touched it: enough to put it back, and none of its content, which may be secret. */
export interface Found {
  /** The outermost folder that was made for the file, or else the file itself if it was new. */
  made?: string;
  /** The whole text of a file that held only white space. */
  blank?: string;
  /** Set when a byte order mark was taken off for a host that cannot read one. */
  bom?: boolean;
  empties: Empties;
}

/** One thing that an install puts into one file. Text comes and goes without a byte order mark; "" is no file. */
export interface Part {
  file: string;
  /** Names the part to the user. */
  what: string;
  /** Tells apart the parts that one file can hold together. Installs that name the same slot share it. */
  slot?: string;
  dropsBom?: boolean;
  /** Left out, rather than refused, where its file cannot be read or written. */
  optional?: boolean;
  /** Changes nothing when the part is already as it should be. */
  put(text: string, found: Found): string;
  /** `isLeft` tells whether a file that `init` made will still be there afterwards. */
  take(text: string, found: Found, isLeft: (file: string) => boolean): string;
}

/** An entry of our name that runs anything but the installed runtime is the user's own, and is left alone. */
export function isOurServer(entry: unknown): boolean {
  return /runtime[\\/]dist[\\/]mcp\.cjs --host /.test(commandLine(fieldsOf(entry)));
}

/** Keys that the user added to our entry are no reason to write it again. */
export function needsRegistering(entry: unknown, wanted: Fields): boolean {
  if (entry === undefined) return true;
  return isOurServer(entry) && Object.keys(wanted).some((key) => !isDeepStrictEqual(fieldsOf(entry)[key], wanted[key]));
}
