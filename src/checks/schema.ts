import * as z from "zod/mini";

const text = z.string().check(z.minLength(1));
const oneOrMore = <T extends z.ZodMiniType>(item: T) => z.union([item, z.array(item).check(z.minLength(1))]);
const about = <T extends z.ZodMiniType>(schema: T, description: string) => schema.check(z.describe(description));

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const pattern = text.check(z.maxLength(2000), z.refine(isPattern, "is not a valid regular expression"));

const FileOp = z.enum(["read", "edit", "create", "delete", "commit"]);
export type FileOp = z.infer<typeof FileOp>;

const Milestone = z.enum(["commit", "push", "pr", "stop"]);
export type Milestone = z.infer<typeof Milestone>;

/** Every key that is given must hold. A list means "any of these", except in `args` and `allFlags`. */
export const Condition = z.partial(
  z.strictObject({
    program: about(oneOrMore(text), "The program's name, wherever in the command line it runs."),
    args: about(
      z.array(text),
      "Its first arguments, in order, flags and their values aside. `a|b` is either, `*` any text, `**` any arguments.",
    ),
    anyFlag: about(oneOrMore(text), "One of these flags is present. `-f` is found in `-rf`, `--x` in `--x=1`."),
    allFlags: about(oneOrMore(text), "All of these flags are present. `-f|--force` is either."),
    noFlag: about(oneOrMore(text), "None of these flags is present."),
    argument: about(pattern, "A regular expression that one argument matches. Letter case is ignored."),
    text: about(
      pattern,
      "A regular expression over the arguments, joined by spaces, and standard input. Letter case is ignored.",
    ),
    sql: about(
      pattern,
      "A regular expression over each SQL statement given, without comments and with strings emptied.",
    ),
    pipeFrom: about(oneOrMore(text), "A program earlier in the same pipeline."),
    pipeTo: about(oneOrMore(text), "A program later in the same pipeline."),
    file: about(oneOrMore(FileOp), "What is done to a file. `edit` covers creating and deleting too."),
    paths: about(oneOrMore(text), "Globs from the project root. One without a slash matches at any depth."),
    contains: about(pattern, "A regular expression over the text that is written."),
    before: about(oneOrMore(Milestone), "The step that `require` must precede. `stop` is the end of the turn."),
    require: about(text, "A command that must have passed since the last edit, or one of `test`, `lint`, `build`."),
    branch: about(oneOrMore(text), "Only on these branches. For `git push`, the branch pushed to."),
    worktree: about(oneOrMore(text), "Only in worktrees with this folder name, or in the `main` or a `linked` one."),
    folder: about(oneOrMore(text), "Only in or below these folders."),
    actor: about(z.enum(["main", "subagent"]), "Only when this kind of agent acts."),
  }),
);
export type Condition = z.infer<typeof Condition>;

const Trigger = Condition.check(
  z.refine(
    (when) => [when.program, when.file ?? when.paths, when.before].filter(Boolean).length === 1,
    "needs exactly one of `program`, `paths` (or `file`) and `before`",
  ),
  z.refine((when) => !when.before === !when.require, "`before` and `require` go together"),
);

const conditions = { when: Trigger, unless: z.optional(oneOrMore(Condition)) };
const Examples = z.partial(z.strictObject({ stop: z.array(text), pass: z.array(text) }));

export const Check = z.strictObject({
  ...conditions,
  action: z.optional(z.enum(["remind", "ask", "stop"])),
  instead: z.optional(text),
  examples: z.optional(Examples),
});
export type Check = z.infer<typeof Check>;

export const GuardPack = z.array(
  z.strictObject({
    id: text,
    ...conditions,
    action: z.enum(["notice", "ask", "deny"]),
    why: about(text, "What would be lost, as a sentence that starts with a verb."),
    instead: about(text, "A safer command, or words that start with `to` when the rule covers several tools."),
    examples: z.required(Examples),
  }),
);
export type GuardPack = z.infer<typeof GuardPack>;
