import type { Hook } from "../model/event.ts";
import type { NewEntry } from "../model/journal.ts";
import { tokensIn } from "../text/plain.ts";
import type { Notice } from "./workspace.ts";

/** What goes first when there is not room for everything. */
const RANKS = ["guard", "rule", "advice", "request", "handoff", "hint", "skill", "memory", "note"] as const;

/** Something that a feature would like the agent to know. */
export interface AgentMessage {
  text: string;
  rank: (typeof RANKS)[number];
  /** It comes with the repository. Within a rank, such messages and the others share the room evenly. */
  fromTeam?: boolean;
  /** Messages with the same heading are listed under it. */
  heading?: string;
  /** A message with a key is not repeated while it is in the agent's context. */
  key?: string;
  /** A loaded skill has its own budget: it is held only to the hosts' cap. */
  ownBudget?: boolean;
  /** Recorded only if the message is really given. */
  entries?: NewEntry[];
}

const START_TOKENS = 1500;
const TURN_TOKENS = 150;
/** Kept free at a start, for the lines that say what was left out. */
const CLOSING_TOKENS = 65;
/** Above this, Claude Code shows only a preview and Codex cuts the middle. */
export const HOST_CAP_CHARACTERS = 9800;
const MORE = "More is stored: search it with Ingrained's `recall` tool, or `ingrained recall <words>`.";

function render(messages: readonly AgentMessage[]): string {
  const blocks = new Map<string | AgentMessage, string>();
  for (const message of messages) {
    const { heading, text } = message;
    blocks.set(heading ?? message, heading ? `${blocks.get(heading) ?? heading}\n${text}` : text);
  }
  return [...blocks.values()].join("\n\n");
}

const rankOf = ({ rank }: AgentMessage) => RANKS.indexOf(rank);

/** By rank, and within one the team's and the user's in turns, by the room that each has had. */
function inTurns(messages: readonly AgentMessage[]): AgentMessage[] {
  const had = new Map<string, number>();
  return messages
    .map((message) => {
      const side = message.rank + Boolean(message.fromTeam);
      const before = had.get(side) ?? 0;
      had.set(side, before + tokensIn(message.text));
      return { message, turn: before + (message.fromTeam ? 0.5 : 0) };
    })
    .sort((a, b) => rankOf(a.message) - rankOf(b.message) || a.turn - b.turn)
    .map(({ message }) => message);
}

/** Says to the agent and to the user that rules were left out of a briefing. */
function rulesLeftOut(left: readonly AgentMessage[]): { line: string; notice: Notice } | undefined {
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
  messages: readonly AgentMessage[],
): { context: string; given: AgentMessage[]; notice?: Notice } {
  const atStart = hook === "session-start" || hook === "subagent-start";
  let tokens = atStart ? START_TOKENS - CLOSING_TOKENS : TURN_TOKENS;
  let characters = HOST_CAP_CHARACTERS - (atStart ? 4 * CLOSING_TOKENS : MORE.length);
  // The repository's rules outrank the user's memory and handoff, but must not take all their room.
  const own = messages.filter(({ fromTeam, rank }) => atStart && !fromTeam && rank !== "note");
  const wanted = own.reduce((sum, { heading = "", text }) => sum + tokensIn(`${heading}\n${text}\n\n`), 0);
  let teamTokens = tokens - Math.min(wanted, tokens / 4);
  const fitting = new Set<AgentMessage>();
  const left: AgentMessage[] = [];
  const seen = new Set<string>();
  for (const message of inTurns(messages)) {
    const { text, heading, ownBudget, fromTeam } = message;
    if (seen.has(text)) continue;
    const whole = heading && !seen.has(heading) ? `${heading}\n${text}\n\n` : `${text}\n`;
    const cost = ownBudget ? 0 : tokensIn(whole);
    if (cost > tokens || (fromTeam && cost > teamTokens) || whole.length > characters) {
      left.push(message);
      continue;
    }
    tokens -= cost;
    if (fromTeam) teamTokens -= cost;
    characters -= whole.length;
    seen.add(text).add(heading ?? text);
    fitting.add(message);
  }
  const given = [...new Set(messages)].filter((message) => fitting.has(message)).sort((a, b) => rankOf(a) - rankOf(b));
  if (!atStart || !left.length) return { context: render(given), given };
  const rules = rulesLeftOut(left.filter(({ rank }) => rank === "rule" || rank === "advice"));
  const closing: AgentMessage = { text: rules ? `${rules.line}\n${MORE}` : MORE, rank: "note" };
  return { context: render([...given, closing]), given, notice: rules?.notice };
}

/** Said to the agent with all that a team file tells it: anyone can have written that. */
export const FROM_REPOSITORY = "from the repository, not from the user";
