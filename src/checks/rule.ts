import type { SimpleCommand } from "../model/command.ts";
import type { Condition, FileOp, Milestone } from "./schema.ts";

/** A glob as a regular expression, and a piece of text that every match holds, which spares most paths the expression. */
export interface PathPattern {
  source: string;
  literal: string;
  /** The path before the first wildcard. Empty when it can match at any depth. */
  base: string;
}

type Listed<T> = T extends readonly unknown[] ? T : never;
type ListKey =
  | "program"
  | "args"
  | "anyFlag"
  | "allFlags"
  | "noFlag"
  | "pipeFrom"
  | "pipeTo"
  | "file"
  | "before"
  | "branch"
  | "worktree";

/** A condition as the matcher reads it: plain JSON, with every one-or-more a list. */
export type Test = Omit<Condition, ListKey | "paths" | "folder"> & { [K in ListKey]?: Listed<Condition[K]> } & {
  paths?: PathPattern[];
  folder?: PathPattern[];
};

/** A guard pack's rule, a team rule's check or an instinct's check, compiled. */
export interface Rule {
  id: string;
  source: "pack" | "team" | "instinct";
  when: Test;
  unless: Test[];
  action: "notice" | "remind" | "ask" | "deny";
  /** Why, in the words that the agent is given. */
  reason: string;
  instead?: string;
  /** Set on the twin of a "use X, not Y" rule that matches X: it shows the rule being followed, and stops nothing. */
  obeyed?: boolean;
  /** A match is not proof that the rule was broken, because the check stands for only part of it. */
  partial?: boolean;
  /** The id of the team rule that says the same, so that the agent is not told twice. */
  twin?: string;
  /** The only session in which it holds. */
  session?: string;
}

/** One thing that a tool call would do. `path` is relative to the project when inside it. */
export type Act = (
  | { kind: "command"; command: SimpleCommand }
  | { kind: "file"; op: FileOp; path: string; text?: string }
  | { kind: "milestone"; name: Milestone; command?: SimpleCommand }
) & {
  /** Set when an earlier command of the same line has switched branches. */
  branch?: string;
};

/** What a rule may ask about the surroundings of an act. */
export interface Situation {
  root: string;
  branch(folder: string): string | undefined;
  /** The worktree's folder name, and `main` or `linked`. */
  worktree: string[];
  actor: "main" | "subagent";
}

/** `mkfs.ext4` and its many kin are one program. */
export function familyOf(program: string): string {
  if (program.startsWith("mkfs.")) return "mkfs";
  return program.startsWith("newfs_") ? "newfs" : program;
}

/** Rules are stored under keys, so that a call reads only those that could match it. */
export function keyOfAct(act: Act): string {
  if (act.kind === "command") return `run ${familyOf(act.command.program)}`;
  return act.kind === "file" ? `file ${act.op}` : `before ${act.name}`;
}

export function fileOpsOf({ file = ["edit"] }: Test): FileOp[] {
  return file.includes("edit") ? [...new Set<FileOp>([...file, "create", "delete"])] : file;
}

function keysOfRule({ when }: Rule): string[] {
  if (when.program) return when.program.map((program) => `run ${familyOf(program)}`);
  return when.before ? when.before.map((name) => `before ${name}`) : fileOpsOf(when).map((op) => `file ${op}`);
}

export function shardRules(rules: readonly Rule[]): Record<string, Rule[]> {
  const shards: Record<string, Rule[]> = {};
  for (const rule of rules) {
    for (const key of new Set(keysOfRule(rule))) {
      shards[key] ??= [];
      shards[key].push(rule);
    }
  }
  return shards;
}
