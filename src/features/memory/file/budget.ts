import { type Fact, parseMemory } from "./document.ts";
import { removeFacts } from "./edits.ts";
import { decay, LEVELS } from "./tags.ts";

export interface Size {
  lines: number;
  bytes: number;
}

const KB = 1024;
export const BUDGET: Size = { lines: 200, bytes: 25 * KB };

export function sizeOf(text: string): Size {
  return { lines: text.split("\n").length - Number(!text || text.endsWith("\n")), bytes: Buffer.byteLength(text) };
}

export function overBudget({ lines, bytes }: Size): boolean {
  return lines > BUDGET.lines || bytes > BUDGET.bytes;
}

export function describeSize({ lines, bytes }: Size): string {
  return `${lines} of ${BUDGET.lines} lines, ${(bytes / KB).toFixed(1)} of ${BUDGET.bytes / KB} KB`;
}

/** Takes out low entries, then medium ones, the oldest first, until the text fits. High and permanent ones always stay. */
export function fitBudget(text: string, today: string): { text: string; evicted: Fact[] } {
  const size = sizeOf(text);
  if (!overBudget(size)) return { text, evicted: [] };
  const document = parseMemory(text);
  const candidates = document.facts
    .map((fact) => ({ fact, ...decay(fact.tags, today) }))
    .filter(({ fact, level }) => level !== "high" && !fact.tags.permanent)
    // Otherwise a note could push the user's own entry out before they have judged between the two.
    .filter(({ fact }) => !fact.tags.contradictedBy || fact.tags.byAgent)
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || (b.age ?? 0) - (a.age ?? 0));
  const evicted: Fact[] = [];
  for (const { fact } of candidates) {
    if (!overBudget(size)) break;
    evicted.push(fact);
    size.lines -= fact.end - fact.start;
    size.bytes -= Buffer.byteLength(document.lines.slice(fact.start, fact.end).join("").replace("\uFEFF", ""));
  }
  return { text: removeFacts(document, evicted), evicted };
}
