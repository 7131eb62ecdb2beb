import type { Entry } from "../../model/journal.ts";
import { MINUTE } from "../../model/time.ts";
import type { Signal } from "./skill.ts";

export interface HeldSignal extends Signal {
  /** When its evidence was last seen. */
  at: number;
  /** The prompts since then. */
  prompts: number;
}

/** Every tool-call hook loads this, so each list is capped. */
export interface SkillSession {
  /** In the order in which they first came. */
  signals: HeldSignal[];
  /** Skills that were loaded, suggested or dismissed. */
  settled: string[];
  /** The files last edited or read. */
  files: string[];
  /** What an ontology server advised in this turn. */
  advised: string[];
  suggestedAt?: number;
  hadBundled?: boolean;
  mergedAt?: number;
  branch?: string;
}

const IDLE = 5 * MINUTE;
/** Evidence that has not come up again for more prompts than this belongs to work that is over. */
const PATIENCE = 2;
const MOST = { signals: 24, settled: 200, files: 6 };

export function startSkillSession(): SkillSession {
  return { signals: [], settled: [], files: [], advised: [] };
}

export function isLive({ signal_type, at }: HeldSignal, now: number): boolean {
  return signal_type === "task" || Math.abs(now - at) <= IDLE;
}

/** A skill holds one signal for each kind of evidence: the strongest, kept alive by the others. */
function hold(session: SkillSession, signal: Signal, at: number): void {
  if (session.settled.includes(signal.skill)) return;
  const live = session.signals.filter((held) => isLive(held, at));
  const same = live.find(
    ({ skill, signal_type, rule }) =>
      skill === signal.skill && signal_type === signal.signal_type && rule === signal.rule,
  );
  const tally = signal.tally && { ...signal.tally, seen: signal.tally.seen + (same?.tally?.seen ?? 0) };
  const renewed = { ...(same && same.confidence > signal.confidence ? same : signal), tally, at, prompts: 0 };
  session.signals = same ? live.with(live.indexOf(same), renewed) : [...live, renewed].slice(-MOST.signals);
}

function settle(session: SkillSession, skill: string): void {
  session.settled = [...new Set([...session.settled, skill])].slice(-MOST.settled);
  session.signals = session.signals.filter((held) => held.skill !== skill);
}

export function trackSkills(session: SkillSession, entry: Entry): void {
  switch (entry.type) {
    case "prompt":
      session.signals = session.signals.filter((held) => held.signal_type !== "task" && ++held.prompts <= PATIENCE);
      session.advised = [];
      break;
    case "place":
      if (session.branch && session.branch !== entry.branch) session.signals = [];
      session.branch = entry.branch;
      break;
    case "result": {
      const files = entry.edited ?? entry.read;
      if (files) session.files = [...new Set([...files, ...session.files])].slice(0, MOST.files);
      break;
    }
    case "skill-signal":
      hold(session, entry.signal, entry.at);
      break;
    case "skill-suggested":
      settle(session, entry.suggestion.skill);
      session.suggestedAt = entry.at;
      session.hadBundled ||= entry.bundled;
      break;
    case "skill-loaded":
    case "skill-dismissed":
      settle(session, entry.skill);
      break;
    case "skill-moved-on":
      session.signals = [];
      break;
    case "skill-advice":
      session.advised = entry.skills;
      break;
    case "skill-merge":
      session.mergedAt = entry.at;
      break;
  }
}
