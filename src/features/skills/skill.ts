import type { HostId } from "../../model/event.ts";

/** Nearest first: of two skills with one name, the earlier tier wins. */
export const TIERS = ["project", "organisation", "user", "plugin", "bundled"] as const;
type Tier = (typeof TIERS)[number];

export interface SkillFolder {
  path: string;
  tier: Tier;
  /** The host that finds this folder by itself. */
  host?: HostId;
  plugin?: string;
}

export interface Skill extends Omit<SkillFolder, "host"> {
  name: string;
  description: string;
  /** The SKILL.md file. */
  path: string;
  /** The hosts that find a skill of this name by themselves. */
  hosts: HostId[];
  compose: string[];
  /** Only the user may invoke it. */
  manual: boolean;
  /** Why its text is held back from the agent. */
  risk?: string;
}

export interface AgentProfile {
  name: string;
  description: string;
  /** The skills that its definition names. */
  skills: string[];
}

export const SIGNAL_TYPES = ["file", "error", "task"] as const;
export type SignalType = (typeof SIGNAL_TYPES)[number];

export interface Signal {
  skill: string;
  confidence: number;
  reason: string;
  signal_type: SignalType;
  /** Tells one kind of error from another. All files are one kind of evidence, and so is all of a prompt. */
  rule?: string;
  /** For evidence that counts only once it has recurred: how often it was seen, and how often it must be. */
  tally?: { seen: number; needed: number };
}

export interface Suggestion {
  skill: string;
  confidence: number;
  reason: string;
  signal_types: SignalType[];
}

export type SkillEntry =
  | { type: "skill-signal"; signal: Signal }
  | { type: "skill-suggested"; suggestion: Suggestion; bundled: boolean }
  | { type: "skill-loaded"; skill: string }
  | { type: "skill-dismissed"; skill: string }
  | { type: "skill-unmuted"; skill: string }
  /** The `suggested_skills` that an ontology server returned. */
  | { type: "skill-advice"; skills: string[] }
  /** The prompt turned to another subject. */
  | { type: "skill-moved-on" }
  | { type: "skill-merge" };
