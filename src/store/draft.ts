import { closeSync, fchmodSync, openSync, writeFileSync } from "node:fs";
import { removeFile } from "./files.ts";
import { renewLocks } from "./owner.ts";
import { writeAsOwner } from "./root.ts";

/** Where a user's file is written before it is renamed. The name is fixed, so the next try clears what a kill has left. */
export const draftOf = (file: string) => `${file}.ingrained.tmp`;

/** Call it under a lock. Without a `mode`, the user's umask decides. */
export function writeDraft(file: string, text: string, mode: number | undefined, flush: boolean): void {
  function write() {
    removeFile(draftOf(file));
    const descriptor = openSync(draftOf(file), "wx", mode);
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, text, { flush });
    } finally {
      closeSync(descriptor);
    }
  }
  writeAsOwner(draftOf(file), write, mode === undefined || mode & 0o077 ? 0o777 : 0o700);
  renewLocks();
}
