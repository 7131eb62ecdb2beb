export const MEMORY_SCOPES = ["local", "project", "user"] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

export const NOTE_KINDS = [
  "note",
  "decision",
  "discovery",
  "correction",
  "workaround",
  "pattern",
  "false-claim",
  "open",
] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** Something to keep in a MEMORY.md. */
export interface Note {
  text: string;
  kind: NoteKind;
  /** What was going on when it was learned. */
  context?: string;
  scope: MemoryScope;
  by: "user" | "agent";
  /** The id of an entry that this one shows to be wrong. */
  contradicts?: string;
}

/** `root` is the worktree where the note was made. */
export type MemoryEntry = { type: "note"; root?: string } & Note;
