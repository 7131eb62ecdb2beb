import { stringify } from "yaml";
import { oneLine } from "../../../text/plain.ts";
import { overlap } from "../wording/similarity.ts";
import { RELATED_TAG } from "./admit.ts";
import type { Instinct } from "./instinct.ts";
import { isReadyToPromote } from "./life-cycle.ts";
import { isAlways, slugOf, withoutLeadIn } from "./summary.ts";

/** A skill that could be written. The first instinct is the strongest. */
export interface Promotion {
  name: string;
  instincts: [Instinct, ...Instinct[]];
  /** Confidence times applications, of the strongest. */
  score: number;
}

const COVERED_FROM = 0.6;
const scoreOf = ({ confidence, times_applied }: Instinct) => confidence * times_applied;

/** Best first, with related instincts in one skill. */
export function rankPromotions(
  instincts: readonly Instinct[],
  skills: readonly { name: string; description: string }[],
): Promotion[] {
  const isCovered = ({ behavior }: Instinct) =>
    skills.some(({ description }) => overlap(behavior, description) >= COVERED_FROM);
  const ready = instincts
    .filter((instinct) => isReadyToPromote(instinct) && !isCovered(instinct))
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  const promotions: Promotion[] = [];
  for (const instinct of ready) {
    const isRelated = ({ tags }: Instinct) =>
      tags.some((tag) => tag.startsWith(RELATED_TAG) && instinct.tags.includes(tag));
    const group = promotions.find((promotion) => promotion.instincts.some(isRelated));
    const slug = slugOf(instinct.behavior);
    const isTaken = [...skills, ...promotions].some(({ name }) => name === slug);
    const name = isTaken ? `${slug}-${slugOf(instinct.id).slice(-6)}` : slug;
    if (group) group.instincts.push(instinct);
    else promotions.push({ name, instincts: [instinct], score: scoreOf(instinct) });
  }
  return promotions;
}

/** What a prompt would say when the rule is about to matter. A bare program name would load the skill far too often. */
function triggersOf({ check, lesson }: Instinct): string[] {
  const { program, args = [], paths = [] } = check?.when ?? {};
  const commands = [program ?? []]
    .flat()
    .map((name) => (args.length ? `${name} ${args.map((arg) => arg.split("|")[0]).join(" ")}` : `run ${name}`));
  return [
    ...commands,
    ...[paths].flat().filter((path) => !path.includes("*")),
    ...(lesson && "error" in lesson.trigger ? [oneLine(lesson.trigger.error, 80)] : []),
  ];
}

function verification({ check, lesson, behavior }: Instinct): string {
  if (lesson) return `\`${lesson.command}\` passes.`;
  if (check?.when.require) return `\`${check.when.require}\` has passed since the last edit.`;
  return check?.when.program
    ? "`ingrained explain command '<the command>'` gives the verdict pass."
    : `Read your change against this: ${withoutLeadIn(behavior)}`;
}

export function skillText({ name, instincts }: Promotion): string {
  const list = (line: (instinct: Instinct) => string) =>
    [...new Set(instincts.map((instinct) => `- ${oneLine(line(instinct), 600)}`))].join("\n");
  const when = ({ observation }: Instinct) => (isAlways(observation) ? "In all work on this project." : observation);
  const triggers = [...new Set(instincts.flatMap(triggersOf))];
  const rule = ({ behavior }: Instinct) => withoutLeadIn(behavior);
  const frontmatter = {
    name,
    description: oneLine(`A convention of this project. ${instincts.map(rule).join(" ")}`, 500),
    version: "1.0.0",
    status: "active",
    triggers: triggers.length ? triggers : [name.replaceAll("-", " ")],
    origin: "instinct",
    origin_instinct_id: instincts[0].id,
  };
  const sections = [
    `## When it applies\n\n${list(when)}`,
    `## What to do\n\n${list(rule)}`,
    `## How to verify\n\n${list(verification)}`,
  ];
  return `---\n${stringify(frontmatter, { lineWidth: 0 })}---\n\n# ${name}\n\n${sections.join("\n\n")}\n`;
}
