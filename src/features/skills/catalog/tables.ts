import type { Shards } from "../../../store/shards.ts";

/** A table is spread over this many shards, so that a look-up reads a few kilobytes however many skills there are. */
const BUCKETS = { skills: 32, profiles: 16, terms: 128, phrases: 16, agents: 4 };

type Table = keyof typeof BUCKETS;

function shardOf(table: Table, key: string): string {
  let hash = 0;
  for (let index = 0; index < key.length; index++) hash = (hash * 31 + key.charCodeAt(index)) >>> 0;
  return `${table}${hash % BUCKETS[table]}`;
}

/** JSON holds no raw line break or tab, so this starts exactly one row. */
function rowStart(key: string): string {
  return `\n${JSON.stringify(key)}\t`;
}

/** A shard is one string with a row on each line, so that only the row asked for is parsed. */
export function tableShards(table: Table, rows: Iterable<readonly [string, unknown]>): Record<string, string> {
  const shards: Record<string, string> = {};
  for (const [key, value] of new Map(rows)) {
    const name = shardOf(table, key);
    shards[name] = rowStart(key) + JSON.stringify(value) + (shards[name] ?? "\n");
  }
  return shards;
}

export function lookUp<T>(shards: Shards, table: Table, key: string): T | undefined {
  const rows = shards.get<string>(shardOf(table, key)) ?? "";
  const start = rows.indexOf(rowStart(key));
  return start < 0 ? undefined : JSON.parse(rows.slice(rows.indexOf("\t", start) + 1, rows.indexOf("\n", start + 1)));
}
