import { clip, listSome, tokensIn } from "../../../text/plain.ts";
import { hasChanges, type Summary } from "./summary.ts";

/** Says which sessions last worked where, so that a start reads only their summaries. */
export interface Trace {
  /** A branch, or without one the worktree's root. */
  place: string;
  session: string;
  at: number;
  imported?: boolean;
}

const TRACES_PER_PLACE = 4;
const MOST_TRACES = 120;
const MOST_HANDOFFS = 3;

/** Newest first. An old transcript never goes before a session that was seen live. */
export function leaveTrace(traces: readonly Trace[], summary: Summary): Trace[] {
  const { session, imported, branch, root, updatedAt: at } = summary;
  const place = branch ?? root;
  // A branch that the session has only been resumed on holds none of its work.
  if (!place || (branch && !summary.branches.includes(branch))) return [...traces];
  const others = traces.filter((trace) => trace.session !== session || trace.place !== place);
  let here = 0;
  return [{ place, session, at, imported }, ...others]
    .sort((a, b) => Number(a.imported ?? false) - Number(b.imported ?? false) || b.at - a.at)
    .filter((trace) => trace.place !== place || ++here <= TRACES_PER_PLACE)
    .slice(0, MOST_TRACES);
}

/** The latest session, those that ran beside it, and, if it only answered a question, the last that did some work. */
export function chooseHandoffs([latest, ...earlier]: readonly Summary[]): Summary[] {
  if (!latest) return [];
  const live = earlier.filter(({ imported }) => !imported);
  const lastWork = hasChanges(latest) ? undefined : live.find(hasChanges);
  const others = live.filter((summary) => summary === lastWork || summary.updatedAt > latest.startedAt);
  return [latest, ...others].slice(0, MOST_HANDOFFS);
}

function testState({ test }: Summary): string | undefined {
  if (!test) return undefined;
  const failure = `failed${test.error ? ` (${clip(test.error, 120)})` : ""}`;
  const result = { success: "passed", failure, unknown: "ran, with no known result" }[test.outcome];
  return `\`${test.command}\` ${result}${test.editedSince ? "; files changed since" : ""}`;
}

/** One labelled line for each part that has content, with at most `most` items of each list. */
export function describeSummary(summary: Summary, most = Number.POSITIVE_INFINITY): string[] {
  const [first, ...later] = summary.asked;
  const parts = {
    Asked: first,
    Then: later.slice(-Math.ceil(most / 2)).join(" | "),
    Open: [...summary.noted, ...summary.open].slice(0, most + 1).join(" | "),
    Tests: testState(summary),
    Changed: listSome(summary.files.toReversed(), most * 2),
    Commits: summary.commits.slice(-most).join(" | "),
    Decided: summary.decisions.slice(-most).join(" | "),
    "Last answer": summary.lastMessage,
  };
  return Object.entries(parts).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
}

/** Shortens the longest lines until all fit, so that every part is still there in any script. */
export function fitLines(lines: readonly string[], tokens: number): string[] {
  for (let length = 400; ; length = Math.floor(length * 0.8)) {
    const cut = lines.map((line) => clip(line, length));
    if (length < 20 || tokensIn(cut.join("\n- ")) <= tokens) return cut;
  }
}
