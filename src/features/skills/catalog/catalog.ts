import { movedHostFolders, nestedSkillFolders } from "../../../hosts/index.ts";
import type { Config } from "../../../model/config.ts";
import { type CacheScope, openCache, stampOf } from "../../../store/cache.ts";
import type { Environment } from "../../../store/project.ts";
import type { Shards } from "../../../store/shards.ts";
import { fingerprint } from "../../../text/plain.ts";
import type { Skill } from "../skill.ts";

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

export interface CatalogScope extends CacheScope {
  env: Environment;
  config: Config;
  /** In a hook, the host says where it works. */
  event?: { cwd: string };
}

/** The compiled index of skills, signals and terms. */
export type Catalog = Shards;

export interface CatalogSkill extends Skill {
  stamp: string;
  /** Whether Ingrained may bring it up unasked. */
  offered: boolean;
}

/** How much is checked for change: nothing at a tool call, the folders at a prompt, and otherwise every file. */
export type Scrutiny = "none" | "places" | "files";

function isUnchanged(stamps: Record<string, string> = {}): boolean {
  return Object.keys(stamps).every((path) => stampOf(path) === stamps[path]);
}

export function openCatalog(scope: CatalogScope, scrutiny: Scrutiny): Promise<Catalog> {
  const { project, env, config, event } = scope;
  const nested = nestedSkillFolders(project.root, event?.cwd ?? process.cwd(), env);
  const variant = movedHostFolders(env) + nested.map(({ path }) => path).join();
  return openCache(scope, {
    // Processes that see other skill folders must not overwrite each other's index.
    name: variant ? `skills-${fingerprint(variant)}` : "skills",
    stamp: JSON.stringify([project.home, config.skills.folders]),
    isCurrent: (cached) =>
      scrutiny === "none" ||
      (isUnchanged(cached.get("places")) && (scrutiny === "places" || isUnchanged(cached.get("files")))),
    compile: async (previous) =>
      (await import("./compile.ts")).compileCatalog(
        project,
        env,
        { organisation: config.skills.folders, nested },
        previous,
      ),
  });
}

/** Takes a name as either host writes it: in any letter case, by its folder, or with its plugin in front. */
export function findSkill(catalog: Catalog, name: string): CatalogSkill | undefined {
  const key = name.toLowerCase();
  const row = lookUp<CatalogSkill | string>(catalog, "skills", key);
  if (typeof row === "string") return findSkill(catalog, row);
  return row ?? (key.includes(":") ? findSkill(catalog, key.slice(key.lastIndexOf(":") + 1)) : undefined);
}

export function allSkills(catalog: Catalog): CatalogSkill[] {
  return (catalog.get<string[]>("names") ?? []).flatMap((name) => findSkill(catalog, name) ?? []);
}

/** The index may be stale, so a skill is offered only while its file is the one that was screened. */
export function canOffer(skill: CatalogSkill | undefined): skill is CatalogSkill {
  return skill?.offered === true && stampOf(skill.path) === skill.stamp;
}
