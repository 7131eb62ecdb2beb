import { dirname } from "node:path";
import { proseLines } from "../../text/markdown.ts";
import { clip, oneLine, tokensIn } from "../../text/plain.ts";
import type { Skill, Suggestion } from "./skill.ts";

export interface SkillText {
  skill: Skill;
  body: string;
}

const SUMMARY_TOKENS = 150;
/** The share of the room that summaries may take from skills given in full. */
const SUMMARY_SHARE = 0.4;

export function renderSuggestion({ skill, reason, confidence }: Suggestion): string {
  return (
    `Ingrained suggests the skill "${skill}" (confidence ${confidence.toFixed(2)}): ${reason}. ` +
    `Load it with Ingrained's \`skill\` tool or \`ingrained skills load ${skill}\`. ` +
    `If it does not fit, pass \`dismiss: true\` or run \`ingrained skills dismiss ${skill}\`.`
  );
}

/** The most of `text` that costs no more than `tokens`. */
function clipToTokens(text: string, tokens: number): string {
  let kept = clip(text, Math.max(1, tokens * 4));
  while (kept.length > 1 && tokensIn(kept) > tokens) kept = clip(kept, Math.floor(kept.length * 0.9));
  return kept;
}

/** The description, then the first sentence of each point: a skill's substance is in its lists. */
export function summarise({ skill, body }: SkillText): string {
  const lines = proseLines(body)
    .join("\n")
    .split(/\n(?! +[^\s\d*+-])/);
  const points = lines.flatMap((line) => line.match(/^(?:[-*+]|\d+[.)]) +(?:\[.\] +)?(\S[\s\S]*)/)?.[1] ?? []);
  const prose = lines.filter((line) => /^[^\s#|<>-]/.test(line));
  let summary = clipToTokens(skill.description, SUMMARY_TOKENS / 2);
  for (const point of points.length ? points : prose) {
    const sentence = oneLine(point.replaceAll("**", ""), 160).replace(/(?<=.{20}[.!?]) .*/, "");
    if (tokensIn(`${summary}\n- ${sentence}`) > SUMMARY_TOKENS) break;
    summary += `\n- ${sentence}`;
  }
  return summary;
}

function renderInFull({ skill, body }: SkillText, tokens: number): string {
  const folder = dirname(skill.path);
  const head = `# Skill: ${skill.name}\nIts files are in ${folder}\n\n`;
  const text = head + (body.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder) || skill.description);
  if (tokensIn(text) <= tokens) return text;
  const note = `\n\n[Cut to fit. Read the rest in ${skill.path}]`;
  const kept = clipToTokens(text, tokens - tokensIn(note));
  const lineEnd = kept.lastIndexOf("\n");
  return (lineEnd > kept.length * 0.8 ? kept.slice(0, lineEnd) : kept) + note;
}

/** Skills in full, summaries of the composed ones, then warnings: all within `tokens`. */
export function renderSkills(
  { full, summarised, warnings }: { full: SkillText[]; summarised: SkillText[]; warnings: string[] },
  tokens: number,
): string {
  const tail = warnings.length ? [clipToTokens(warnings.map((each) => `Warning: ${each}.`).join("\n"), 200)] : [];
  const summaries: string[] = [];
  const unsummarised: string[] = [];
  const cost = (blocks: readonly string[]) => tokensIn(blocks.join("\n\n")) + 1;
  for (const text of summarised) {
    const { name } = text.skill;
    const block = `## Composed skill: ${name} (summary; load it for the full text)\n${summarise(text)}`;
    if (cost([...summaries, block]) <= tokens * SUMMARY_SHARE) summaries.push(block);
    else unsummarised.push(name);
  }
  if (unsummarised.length) summaries.push(clipToTokens(`Also composed: ${unsummarised.join(", ")}`, 100));
  // The shortest goes first, so that what it leaves of its share passes to the longer ones.
  let room = tokens - cost([...summaries, ...tail]);
  const blocks = new Map<SkillText, string>();
  for (const text of full.toSorted((a, b) => a.body.length - b.body.length)) {
    const block = renderInFull(text, Math.floor(room / (full.length - blocks.size)) - 1);
    room -= tokensIn(block) + 1;
    blocks.set(text, block);
  }
  return [...full.map((text) => blocks.get(text)), ...summaries, ...tail].join("\n\n");
}
