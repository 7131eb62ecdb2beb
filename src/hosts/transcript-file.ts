import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../store/files.ts";
import { type Fields, fieldsOf, parseJson } from "./fields.ts";

const NEWLINE = 0x0a;
const OPEN_BRACE = 0x7b;
const FIRST_READ = 64 * 1024;
const LONGEST_LINE = 16 * 1024 * 1024;
const HEAD = 400;

export interface Reading {
  /** Is given the first characters of each line, and spares the parsing. */
  skips?(head: string): boolean;
  onBytes?(count: number): void;
  /** A line was not JSON, or longer than 16 MB. */
  onUnreadable?(): void;
}

/** Each line is valid only until the next is asked for. One that is too long comes as undefined. */
function* linesOf(file: string, onBytes: Reading["onBytes"]): Generator<Buffer | undefined> {
  const descriptor = openSync(file, "r");
  let buffer = Buffer.allocUnsafe(FIRST_READ);
  let kept = 0;
  let isTooLong = false;
  try {
    for (;;) {
      const count = readSync(descriptor, buffer, kept, buffer.length - kept, null);
      onBytes?.(count);
      const filled = buffer.subarray(0, kept + count);
      let start = 0;
      for (let end = filled.indexOf(NEWLINE, kept); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        yield isTooLong ? undefined : filled.subarray(start, end);
        isTooLong = false;
        start = end + 1;
      }
      if (count === 0) return yield isTooLong ? undefined : filled;
      kept = filled.copy(buffer, 0, start);
      if (kept >= LONGEST_LINE) [kept, isTooLong] = [0, true];
      else if (kept === buffer.length) buffer = Buffer.concat([buffer], kept * 4);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Streams the objects of a JSON Lines file of any size. */
export function* recordsOf(file: string, { skips, onBytes, onUnreadable }: Reading = {}): Generator<Fields> {
  for (const line of linesOf(file, onBytes)) {
    if (line?.[0] === OPEN_BRACE && skips?.(line.toString("latin1", 0, HEAD))) continue;
    // `trim` takes a BOM too.
    const text = line?.toString().trim();
    if (text === "") continue;
    const record = parseJson(text);
    if (record === undefined) onUnreadable?.();
    else yield fieldsOf(record);
  }
}

export function timeOf({ timestamp }: Fields): number | undefined {
  return (typeof timestamp === "string" && Date.parse(timestamp)) || undefined;
}

/** The files below a folder whose path from it, with forward slashes, fits the pattern. */
export function filesBelow(folder: string, pattern: RegExp): string[] {
  return (ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [])
    .filter((path) => pattern.test(path.replaceAll("\\", "/")))
    .map((path) => join(folder, path));
}
