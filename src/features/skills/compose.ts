import type { Skill } from "./skill.ts";

export type FindSkill = (name: string) => Skill | undefined;

export interface Composition {
  /** The composed skills that can be given. */
  children: Skill[];
  warnings: string[];
}

/** A path of `compose` links from `start` that comes back to a skill on it. */
function findCycle(start: Skill, find: FindSkill): string[] | undefined {
  const cleared = new Set<string>();
  const visit = (skill: Skill, path: readonly string[]): string[] | undefined => {
    if (path.includes(skill.name)) return [...path, skill.name];
    if (cleared.has(skill.name)) return undefined;
    for (const child of skill.compose.flatMap((name) => find(name) ?? [])) {
      const cycle = visit(child, [...path, skill.name]);
      if (cycle) return cycle;
    }
    cleared.add(skill.name);
    return undefined;
  };
  return visit(start, []);
}

function obstacleTo(child: Skill | undefined): string | undefined {
  if (!child) return "is not installed";
  if (child.manual) return "only the user may invoke";
  // The agent reads this warning, so the words that were held back stay out of it.
  return child.risk && `is held back because it ${child.risk.replace(/ \(".*/, "")}`;
}

/** One level only: what a child composes is not followed, except to find a cycle. */
export function compose(parent: Skill, find: FindSkill): Composition {
  const cycle = findCycle(parent, find);
  if (cycle)
    return { children: [], warnings: [`compose has a cycle (${cycle.join(" > ")}), so ${parent.name} loads alone`] };
  const composition: Composition = { children: [], warnings: [] };
  for (const name of parent.compose) {
    const child = find(name);
    const obstacle = obstacleTo(child);
    if (obstacle) composition.warnings.push(`${parent.name} composes ${name}, which ${obstacle}`);
    else if (child) composition.children.push(child);
  }
  return composition;
}
