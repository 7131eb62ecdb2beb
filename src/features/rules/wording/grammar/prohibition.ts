import type { Condition } from "../../../../checks/schema.ts";
import { anyOf, isOneOf, phrases } from "../phrases.ts";
import { PAUSE } from "../tokens.ts";
import { INSTRUCTION_FILE, PROHIBITION, RECORD } from "../vocabulary.ts";
import { readAction } from "./action.ts";
import { readFlag } from "./command.ts";
import type { Cursor, Reading } from "./cursor.ts";
import { fileRule, readOperations, readPaths } from "./files.ts";
import { readBranches } from "./git.ts";
import { readNeverWithout } from "./order.ts";

const FIXED = [
  [
    phrases(
      "subagents, sub-agents, a subagent, in subagents, in a subagent, from a subagent, from subagents, as a subagent",
    ),
    { actor: "subagent" },
  ],
  [phrases("the main agent, in the main agent, from the main agent"), { actor: "main" }],
  [
    phrases("in the main worktree, in the main checkout, in the main workspace, in the primary worktree"),
    { worktree: "main" },
  ],
  [
    phrases("in a worktree, in worktrees, from a worktree, inside a worktree, in linked worktrees"),
    { worktree: "linked" },
  ],
] as const;

const ON = phrases("on, when on, while on, when youre on, when you are on, when working on");
const ENVIRONMENT = phrases("production, prod, staging, dev, development, release");
const IN = phrases("in, inside, under, within, from, when in, when working in");

/** Where or for whom a rule holds. "This folder" and "this branch" name nothing that the sentence can tell. */
export function readScope(cursor: Cursor): Condition | undefined {
  const fixed = cursor.choose<Condition>(FIXED);
  if (fixed) return fixed;
  const branch = cursor.after(ON, () =>
    cursor.sees(ENVIRONMENT) && !cursor.rest.includes("branch") ? undefined : readBranches(cursor),
  );
  if (branch) return { branch };
  const folder = cursor.after(IN, () => {
    const paths = readPaths(cursor);
    // "In package.json" is about what that file says, not where a command runs.
    return paths?.some((path) => /\*|[^/]\.\w+$/.test(path)) ? undefined : paths;
  });
  return folder && { folder };
}

const BARE_VERB =
  phrases(`use, run, do, call, push, commit, merge, rebase, amend, stash, edit, update, change, read, open,
  delete, remove, create, git, force push`);

export function readProhibition(cursor: Cursor): Reading | undefined {
  const marker = cursor.take(PROHIBITION) ?? cursor.take("|no|");
  if (!marker) return undefined;
  // "Stop docker" and "no use npm", with its comma left out, forbid nothing.
  if ((marker === "stop" || marker === "quit") && !cursor.token?.word.endsWith("ing")) return undefined;
  if (marker === "no" && cursor.sees(BARE_VERB)) return undefined;
  cursor.skip("|; ever ;|; ever|ever|be|direct|");
  const reading = cursor.first(readNeverWithout, readAnyEdit, readAction);
  const noFlag = reading?.when.program && cursor.after("|without|", readFlag);
  return reading && noFlag ? { ...reading, when: { ...reading.when, noFlag } } : reading;
}

/** "edit files", which takes a scope to become a rule. */
function readAnyEdit(cursor: Cursor): Reading | undefined {
  if (!cursor.take("|work|working|edit files|editing files|make changes|edit code|change files|")) return undefined;
  cursor.skip("|directly|");
  const scope = readScope(cursor);
  if (!scope) return cursor.rest.every((word) => word === PAUSE) ? { when: { file: "edit" } } : undefined;
  return scope.folder ? undefined : { when: { file: "edit", ...scope } };
}

const NEVER_BE = phrases(`should never be, must never be, should not be, must not be, shouldnt be, is never, are never,
  is not to be`);
const READ_ONLY = phrases(`is read-only, are read-only, is read only, is off limits, are off limits, is off-limits,
  are off-limits`);

/** "src/generated must never be edited", "leave vendor/ alone" */
export function readProtected(cursor: Cursor): Reading | undefined {
  const leave = cursor.take("|leave|");
  const paths = readPaths(cursor);
  if (!paths) return undefined;
  if (leave) return cursor.take("|alone|untouched|") ? fileRule(["edit"], paths) : undefined;
  if (cursor.take(READ_ONLY)) return fileRule(["edit"], paths);
  const operations = cursor.take(NEVER_BE) ? readOperations(cursor) : [];
  cursor.skip("|by hand|manually|directly|");
  return operations.length > 0 ? fileRule(operations, paths) : undefined;
}

const AROUND_THE_FILE =
  phrases(`;, and, can you, could you, please, also, this, that, it, to, in, into, the, our, your, a, down, so,
  say, says, saying, you, we`);
const REQUEST_WORD = anyOf(RECORD, AROUND_THE_FILE, phrases("rule, line"));

/** Moves past "add to CLAUDE.md that" or ", and put this in AGENTS.md", which is no part of the rule. */
export function skipRequestToRecord(cursor: Cursor): void {
  cursor.attempt(() => {
    if (!cursor.sees(AROUND_THE_FILE) && !cursor.sees(RECORD)) return undefined;
    cursor.skip(REQUEST_WORD);
    const file = cursor.next()?.text.toLowerCase().replace("@", "");
    cursor.skip(anyOf(AROUND_THE_FILE, "|file|"));
    return isOneOf(file, INSTRUCTION_FILE) || undefined;
  });
}
