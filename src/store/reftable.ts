import { readRange } from "./files.ts";
import { below } from "./paths.ts";

const SYMBOLIC = 3;

/** Names are sorted, so HEAD lies among the first few records. */
const START_BYTES = 16 * 1024;

/** What one table says that HEAD points to: empty for a bare commit, undefined if it says nothing. */
function headIn(table: Buffer): string | undefined {
  const block = table[4] === 1 ? 24 : 28;
  if (table.toString("latin1", block, block + 1) !== "r") return undefined;
  const hashBytes = table.toString("latin1", 24, block) === "s256" ? 32 : 20;
  const size = table.readUIntBE(block + 1, 3);
  const end = size > table.length ? table.length : size - 2 - 3 * table.readUInt16BE(size - 2);
  let at = block + 4;
  const number = () => {
    let value = table.readUInt8(at) & 0x7f;
    while (table.readUInt8(at++) & 0x80) value = (value + 1) * 0x80 + (table.readUInt8(at) & 0x7f);
    return value;
  };
  const text = (length: number) => {
    at += length;
    return table.toString("utf8", at - length, at);
  };
  for (let name = ""; at < end && name < "HEAD"; ) {
    const [shared, lengthAndKind] = [number(), number()];
    const kind = lengthAndKind & 7;
    name = name.slice(0, shared) + text(lengthAndKind >>> 3);
    // The number of the update that wrote the record.
    number();
    const value = text(kind === SYMBOLIC ? number() : kind * hashBytes);
    if (name === "HEAD") return kind === SYMBOLIC ? value : "";
  }
  return undefined;
}

/** The ref that HEAD points to in a repository that keeps its refs in tables. The newest table that names it decides. */
export function reftableHead(gitDir: string, tries = 3): string | undefined {
  const read = (name: string) => readRange(below(gitDir, "reftable", name), 0, START_BYTES);
  for (const name of read("tables.list").toString().split("\n").filter(Boolean).reverse()) {
    const table = read(name);
    // Git has merged it into another since the list was read.
    if (!table.length) return tries ? reftableHead(gitDir, tries - 1) : undefined;
    const head = headIn(table);
    if (head !== undefined) return head;
  }
  return undefined;
}
