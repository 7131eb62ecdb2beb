import type { SimpleCommand } from "../model/command.ts";
import type { CompiledGlob } from "../text/globs.ts";

export const FILE_OPS = ["read", "edit", "create", "delete", "commit"] as const;
export type FileOp = (typeof FILE_OPS)[number];

export const MILESTONES = ["commit", "push", "pr", "stop"] as const;
export type Milestone = (typeof MILESTONES)[number];

export const ACTORS = ["main", "subagent"] as const;

/** One thing that a tool call would do. `path` is relative to the project when inside it. */
export type Act = (
  | { kind: "command"; command: SimpleCommand }
  | { kind: "file"; op: FileOp; path: string; text?: string }
  | { kind: "milestone"; name: Milestone; command?: SimpleCommand }
) & {
  /** Set when an earlier command of the same line has switched branches. */
  branch?: string;
};
export type ActOf<K extends Act["kind"]> = Extract<Act, { kind: K }>;

/** What a rule may ask about the surroundings of an act. */
export interface Situation {
  root: string;
  branch(folder: string): string | undefined;
  /** The worktree's folder name, and `main` or `linked`. */
  worktree: string[];
  actor: (typeof ACTORS)[number];
}

/** The types that a key's value can have, as its matcher is given them. schema.ts validates each, and compile.ts converts it. */
export interface Values {
  text: string;
  /** One text or a list. */
  texts: string[];
  /** The same, in lower case. */
  programs: string[];
  /** Always a list, in lower case. */
  words: string[];
  pattern: string;
  /** A pattern in which `{tmp}` stands for a temp folder. */
  argumentPattern: string;
  globs: CompiledGlob[];
  fileOps: FileOp[];
  milestones: Milestone[];
  actor: Situation["actor"];
}

/** One key of a condition. It names its type in place of holding a schema, so that hooks need not load zod. */
export interface Key<T extends keyof Values, A> {
  type: T;
  /** For the JSON Schema. */
  about: string;
  matches(value: Values[T], act: A, situation: Situation): boolean;
  /** For a pattern or a glob: a first look without regular expressions, which accepts whatever `matches` does. */
  mayMatch?(value: Values[T], act: A): boolean;
}

/** Keys are tried in the order in which they are listed, so cheap ones go first. */
export type Keys<A> = Record<string, { [T in keyof Values]: Key<T, A> }[keyof Values]>;

/** A condition with these keys, as the matcher reads it. */
export type Compiled<K extends Keys<never>> = { [Name in keyof K]?: Values[K[Name]["type"]] };

/** A kind of check: the acts that it is about, and the keys that it may have. */
export interface Kind<A extends Act, K extends Keys<A>> {
  /** Completes "this check is about". */
  subject: string;
  keys: K;
  /** Any of these in `when` makes a check one of this kind. */
  marks: (keyof K & string)[];
  /** For a key of another kind, the one here that was probably meant. */
  meant?: Record<string, keyof K & string>;
  /** Rules are stored in shards, so that a call reads only those that could match it. */
  shardOf(act: A): string;
  shardsFor(when: Compiled<K>): string[];
  /** Why a `when` with only this kind's keys could still never match. */
  fault?(when: { [Name in keyof K]?: unknown }): string | undefined;
}
