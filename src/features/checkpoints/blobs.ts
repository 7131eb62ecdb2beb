import type { GitOptions } from "../../store/git.ts";
import type { Project } from "../../store/project.ts";
import { asLines, keptGit, linesOf } from "./private-git.ts";
import { MEGABYTE } from "./state.ts";

const BATCH_BYTES = 64 * MEGABYTE;

/** Objects that git does not have are left out. */
export function blobSizes(project: Project, oids: readonly string[], options?: GitOptions): Map<string, number> {
  if (!project.repository || !oids.length) return new Map();
  const output = keptGit(project, ["cat-file", "--batch-check"], { ...options, input: asLines(oids) });
  const fields = linesOf(output).map((line) => line.split(" "));
  return new Map(fields.flatMap(([oid = "", type, size]) => (type === "blob" ? [[oid, Number(size)]] : [])));
}

/** Few git processes, and a bounded amount of memory. */
export function* readBlobs(
  project: Project,
  sizes: Iterable<[oid: string, size: number]>,
  options?: GitOptions,
): Generator<[oid: string, bytes: Buffer]> {
  const waiting = [...sizes];
  while (waiting.length) {
    let total = 0;
    const full = waiting.findIndex(([, size]) => {
      total += size;
      return total > BATCH_BYTES;
    });
    const batch = waiting.splice(0, full < 0 ? waiting.length : Math.max(1, full));
    const input = asLines(batch.map(([oid]) => oid));
    const output = keptGit(project, ["cat-file", "--batch"], { ...options, input });
    let offset = 0;
    for (const [oid, size] of batch) {
      const header = `${oid} blob ${size}\n`;
      const start = offset + header.length;
      if (output.toString("latin1", offset, start) !== header) throw new Error(`git no longer has the object ${oid}`);
      yield [oid, output.subarray(start, start + size)];
      offset = start + size + 1;
    }
  }
}
