import type { Hook } from "../model/event.ts";
import type { NewEntry } from "../model/journal.ts";
import { tokensIn } from "../text/plain.ts";
import type { Notice } from "./workspace.ts";

/** What goes first when there is not room for everything. */
const RANKS = ["guard", "rule", "advice", "request", "handoff", "hint", "skill", "memory", "note"] as const;

/** Something that an engine would like the agent to know. */
export interface Remark {
  text: string;
  rank: (typeof RANKS)[number];
  /** It comes with the repository. Within a rank, such remarks and the others share the room evenly. */
  fromTeam?: boolean;
  /** Remarks with the same heading are listed under it. */
  heading?: string;
  /** A remark with a key is not repeated while it is in the agent's context. */
  key?: string;
  /** A loaded skill has its own budget: it is held only to the hosts' cap. */
  ownBudget?: boolean;
  /** Recorded only if the remark is really given. */
  entries?: NewEntry[];
}

const START_TOKENS = 1500;
const TURN_TOKENS = 150;
/** Kept free at a start, for the lines that say what was left out. */
const CLOSING_TOKENS = 65;
/** Above this, Claude Code shows only a preview and Codex cuts the middle. */
export const HOST_CAP_CHARACTERS = 9800;
const MORE = "More is stored: search it with Ingrained's `recall` tool, or `ingrained recall <words>`.";

function render(remarks: readonly Remark[]): string {
  const blocks = new Map<string | Remark, string>();
  for (const remark of remarks) {
    const { heading, text } = remark;
    blocks.set(heading ?? remark, heading ? `${blocks.get(heading) ?? heading}\n${text}` : text);
  }
  return [...blocks.values()].join("\n\n");
}

const rankOf = ({ rank }: Remark) => RANKS.indexOf(rank);

/** By rank, and within one the team's and the user's in turns, by the room that each has had. */
function inTurns(remarks: readonly Remark[]): Remark[] {
  const had = new Map<string, number>();
  return remarks
    .map((remark) => {
      const side = remark.rank + Boolean(remark.fromTeam);
      const before = had.get(side) ?? 0;
      had.set(side, before + tokensIn(remark.text));
      return { remark, turn: before + (remark.fromTeam ? 0.5 : 0) };
    })
    .sort((a, b) => rankOf(a.remark) - rankOf(b.remark) || a.turn - b.turn)
    .map(({ remark }) => remark);
}

/** Says to the agent and to the user that rules were left out of a briefing. */
function rulesLeftOut(left: readonly Remark[]): { line: string; notice: Notice } | undefined {
  const team = left.filter(({ fromTeam }) => fromTeam).length;
  const own = left.length - team;
  const counts = (whose: string) =>
    [team && `${team} of the team's rules`, own && `${own} of ${whose} own rules`].filter(Boolean).join(" and ");
  const lists = [team && "`ingrained rules list`", own && "`ingrained instincts list`"].filter(Boolean).join(" and ");
  const text = `${counts("your")} did not fit in the agent's briefing. Those with a check still hold. Shorten or drop some: see ${lists}.`;
  return left.length
    ? {
        line: `${counts("the user's")} did not fit here: read them with ${lists}.`,
        notice: { key: `left out ${lists}`, text },
      }
    : undefined;
}

/** Ranks, dedupes and caps everything that one hook would say. */
export function spendBudget(
  hook: Hook,
  remarks: readonly Remark[],
): { context: string; given: Remark[]; notice?: Notice } {
  const atStart = hook === "session-start" || hook === "subagent-start";
  let tokens = atStart ? START_TOKENS - CLOSING_TOKENS : TURN_TOKENS;
  let characters = HOST_CAP_CHARACTERS - (atStart ? 4 * CLOSING_TOKENS : MORE.length);
  // The repository's rules outrank the user's memory and handoff, but must not take all their room.
  const own = remarks.filter(({ fromTeam, rank }) => atStart && !fromTeam && rank !== "note");
  const wanted = own.reduce((sum, { heading = "", text }) => sum + tokensIn(`${heading}\n${text}\n\n`), 0);
  let teamTokens = tokens - Math.min(wanted, tokens / 4);
  const fitting = new Set<Remark>();
  const left: Remark[] = [];
  const seen = new Set<string>();
  for (const remark of inTurns(remarks)) {
    const { text, heading, ownBudget, fromTeam } = remark;
    if (seen.has(text)) continue;
    const whole = heading && !seen.has(heading) ? `${heading}\n${text}\n\n` : `${text}\n`;
    const cost = ownBudget ? 0 : tokensIn(whole);
    if (cost > tokens || (fromTeam && cost > teamTokens) || whole.length > characters) {
      left.push(remark);
      continue;
    }
    tokens -= cost;
    if (fromTeam) teamTokens -= cost;
    characters -= whole.length;
    seen.add(text).add(heading ?? text);
    fitting.add(remark);
  }
  const given = [...new Set(remarks)].filter((remark) => fitting.has(remark)).sort((a, b) => rankOf(a) - rankOf(b));
  if (!atStart || !left.length) return { context: render(given), given };
  const rules = rulesLeftOut(left.filter(({ rank }) => rank === "rule" || rank === "advice"));
  const closing: Remark = { text: rules ? `${rules.line}\n${MORE}` : MORE, rank: "note" };
  return { context: render([...given, closing]), given, notice: rules?.notice };
}
