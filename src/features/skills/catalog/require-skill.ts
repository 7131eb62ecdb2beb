import { basename, dirname } from "node:path";
import { FileProblem, type Problem, UserError } from "../../../model/problem.ts";
import { listSome, oneLine } from "../../../text/plain.ts";
import { pairsOf, shareInCommon } from "../../../text/words.ts";
import type { Skill } from "../skill.ts";
import { type Catalog, findSkill } from "./catalog.ts";

const LEAST_LIKENESS = 0.5;

const letterPairs = (name: string) => pairsOf(` ${name.toLowerCase().replaceAll("-", " ")} `);

/** The names that `typed` may be a misspelling or a part of, likeliest first. */
function similarNames(typed: string, names: readonly string[]): string[] {
  const pairs = letterPairs(typed);
  const stems = typed.split(/\W+/).flatMap((word) => (word.length > 2 ? word.slice(0, 5) : []));
  return names
    .map((name) => ({ name, score: shareInCommon(pairs, letterPairs(name)) }))
    .filter(({ name, score }) => score >= LEAST_LIKENESS || stems.some((stem) => name.toLowerCase().includes(stem)))
    .sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}

/** The skill that someone asked for by name, or an error that says why there is none. */
export function requireSkill(catalog: Catalog, name: string): Skill {
  const wanted = name.trim().replace(/^[/$]/, "").toLowerCase();
  const skill = findSkill(catalog, wanted);
  if (skill) return skill;
  const unreadable = catalog
    .get<Problem[]>("problems")
    ?.find(({ file }) => basename(dirname(file)).toLowerCase() === wanted);
  if (unreadable) throw new FileProblem(unreadable);
  const similar = similarNames(wanted, catalog.get<string[]>("names") ?? []);
  throw new UserError(
    `There is no skill "${oneLine(name, 80)}".`,
    `${similar.length ? `Did you mean ${listSome(similar, 5)}? ` : ""}\`ingrained skills list\` shows them all.`,
  );
}
