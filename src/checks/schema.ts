import * as z from "zod/mini";
import { ACTORS, FILE_OPS, MILESTONES, type Values } from "./kind.ts";
import { KEYS, KINDS, keyIn, kindsOf } from "./rule.ts";

export type { FileOp, Milestone } from "./kind.ts";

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

const VALUES = {
  text,
  texts: oneOrMore(text),
  programs: oneOrMore(text),
  words: z.array(text),
  pattern,
  argumentPattern: pattern,
  globs: oneOrMore(text),
  fileOps: oneOrMore(z.enum(FILE_OPS)),
  milestones: oneOrMore(z.enum(MILESTONES)),
  actor: z.enum(ACTORS),
} satisfies Record<keyof Values, z.ZodMiniType>;

/** A value of this type as a check's author writes it. */
export type Written<T extends keyof Values> = z.infer<(typeof VALUES)[T]>;

const shape = Object.fromEntries(Object.entries(KEYS).map(([name, key]) => [name, about(VALUES[key.type], key.about)]));

/** Every key that is given must hold. A list means "any of these", except in `args` and `allFlags`. */
export const Condition = z.partial(
  z.strictObject(shape as { [Name in keyof typeof KEYS]: (typeof VALUES)[(typeof KEYS)[Name]["type"]] }),
);
export type Condition = z.infer<typeof Condition>;

const kinds = Object.values(KINDS);
const marks = kinds.map((kind) => kind.marks.map((name) => `\`${name}\``).join(" or "));

function faultOfKind(when: Condition): string {
  const kind = when.before ? KINDS.milestone : kindsOf(when)[0];
  return [`needs exactly one of these: ${marks.join("; ")}`, kind && keyOfWrongKind(when, kind)]
    .filter(Boolean)
    .join(". ");
}

const When = Condition.check(
  z.refine((when) => kindsOf(when).length === 1, { error: ({ input }) => faultOfKind(input as Condition) }),
  z.refine((when) => !when.before === !when.require, "`before` and `require` go together"),
  // For editors, which see only the JSON Schema.
  z.meta({
    anyOf: kinds.map((kind) => ({ propertyNames: { enum: Object.keys(KEYS).filter((name) => keyIn(kind, name)) } })),
  }),
);

const conditions = { when: When, unless: z.optional(oneOrMore(Condition)) };
type Conditions = z.infer<z.ZodMiniObject<typeof conditions>>;

function keyOfWrongKind(condition: Condition, kind: (typeof kinds)[number]): string | undefined {
  const [name] = Object.entries(condition).find(([name, value]) => value !== undefined && !keyIn(kind, name)) ?? [];
  if (!name) return undefined;
  const owner = kinds.find((other) => keyIn(other, name));
  const meant = kind.meant?.[name];
  const fix = meant ? `Use \`${meant}\` in its place` : "Take it out, or give it a check of its own";
  return `\`${name}\` is for ${owner?.subject}, and this check is about ${kind.subject}. ${fix}`;
}

function faultInException(exception: Condition): string | undefined {
  if (exception.require) return "`require` belongs in `when`";
  return Object.keys(exception).length
    ? undefined
    : "an empty condition excuses every call. Give it a key, or take it out";
}

/** Why a check that has the right form would not do what it says, and how to fix it. */
export function faultIn({ when, unless = [] }: Conditions): string | undefined {
  const [kind] = kindsOf(when);
  if (!kind) return undefined;
  const inWhen = keyOfWrongKind(when, kind) ?? kind.fault?.(when);
  if (inWhen) return `when: ${inWhen}`;
  const [inUnless] = [unless].flat().flatMap((each) => keyOfWrongKind(each, kind) ?? faultInException(each) ?? []);
  return inUnless && `unless: ${inUnless}`;
}

const hasNoFault = z.refine<Conditions>((check) => !faultIn(check), {
  error: ({ input }) => faultIn(input as Conditions),
});

const Examples = z.partial(z.strictObject({ stop: z.array(text), pass: z.array(text) }));

/** For a file that must open even if one of its checks has a fault. Its reader asks `faultIn`, and sets such a check aside. */
export const StoredCheck = z.strictObject({
  ...conditions,
  action: z.optional(z.enum(["remind", "ask", "stop"])),
  instead: z.optional(text),
  examples: z.optional(Examples),
});

export const Check = StoredCheck.check(hasNoFault);
export type Check = z.infer<typeof Check>;

export const GuardPack = z.array(
  z
    .strictObject({
      id: text,
      ...conditions,
      action: z.enum(["notice", "ask", "deny"]),
      why: about(text, "What would be lost, as a sentence that starts with a verb."),
      instead: about(text, "A safer command, or words that start with `to` when the rule covers several tools."),
      examples: z.required(Examples),
    })
    .check(hasNoFault),
);
export type GuardPack = z.infer<typeof GuardPack>;
