import { movedHostFolders, nestedSkillFolders } from "../../../hosts/index.ts";
import type { Config } from "../../../model/config.ts";
import { type CacheScope, openCache, stampOf } from "../../../store/cache.ts";
import type { Environment } from "../../../store/project.ts";
import type { Shards } from "../../../store/shards.ts";
import { fingerprint } from "../../../text/plain.ts";
import type { Skill } from "../skill.ts";
import { lookUp } from "./tables.ts";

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

function isUnchanged(stamps: Record<string, string> = {}): boolean {
  return Object.keys(stamps).every((path) => stampOf(path) === stamps[path]);
}

/** `check` is how much is checked for change: nothing at a tool call, the folders at a prompt, and otherwise every file. */
export function openCatalog(scope: CatalogScope, check: "none" | "places" | "files"): Promise<Catalog> {
  const { project, env, config, event } = scope;
  const nested = nestedSkillFolders(project.root, event?.cwd ?? process.cwd(), env);
  const variant = movedHostFolders(env) + nested.map(({ path }) => path).join();
  const folders = { organisation: config.skills.folders, nested };
  return openCache(scope, {
    // Processes that see other skill folders must not overwrite each other's index.
    name: variant ? `skills-${fingerprint(variant)}` : "skills",
    stamp: JSON.stringify([project.home, config.skills.folders]),
    isCurrent: (cached) =>
      check === "none" ||
      (isUnchanged(cached.get("places")) && (check === "places" || isUnchanged(cached.get("files")))),
    compile: async (previous) => (await import("./compile.ts")).compileCatalog(project, env, folders, previous),
  });
}

/** Takes a name as either host writes it: in any letter case, by its folder, or with its plugin in front. */
export function findSkill(catalog: Catalog, name: string): CatalogSkill | undefined {
  const key = name.toLowerCase();
  const row = lookUp<CatalogSkill | string>(catalog, "skills", key);
  if (typeof row === "string") return findSkill(catalog, row);
  return row ?? (key.includes(":") ? findSkill(catalog, key.slice(key.lastIndexOf(":") + 1)) : undefined);
}

/** Those of the named skills that are installed. */
export function findSkills(catalog: Catalog, names: readonly string[]): CatalogSkill[] {
  return names.flatMap((name) => findSkill(catalog, name) ?? []);
}

export function allSkills(catalog: Catalog): CatalogSkill[] {
  return findSkills(catalog, catalog.get<string[]>("names") ?? []);
}

export function isBundled(catalog: Catalog, name: string): boolean {
  return findSkill(catalog, name)?.tier === "bundled";
}

/** The index may be stale, so a skill is offered only while its file is the one that was screened. */
export function canOffer(skill: CatalogSkill | undefined): skill is CatalogSkill {
  return skill?.offered === true && stampOf(skill.path) === skill.stamp;
}
