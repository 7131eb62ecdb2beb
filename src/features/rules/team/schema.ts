import * as z from "zod/mini";
import { type Check, StoredCheck } from "../../../checks/schema.ts";

const text = z.string().check(z.minLength(1));

/** People write `must` and `Must` too. */
const anyCase = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.pipe(
    z.pipe(
      z.string().check(z.describe(`One of ${values.join(", ")}.`)),
      z.transform((given) => values.find((value) => value.toLowerCase() === given.trim().toLowerCase()) ?? given),
    ),
    z.enum(values),
  );

const fields = {
  id: z.pipe(z.union([text, z.number()]), z.transform(String)),
  title: z.optional(text),
  priority: z.optional(anyCase(["MUST", "SHOULD", "MAY"])),
  scope: z.optional(anyCase(["all", "agents", "orchestrator"])),
  text: z.optional(text),
  path: z.optional(text),
  check: z.optional(StoredCheck),
};

/** `.ingrained/rules/<name>.yaml` */
export const TeamRuleFile = z
  .strictObject({ $schema: z.optional(text), ...fields })
  .check(z.refine((rule) => rule.title ?? rule.text ?? rule.path, "a rule needs a `title`, a `text` or a `path`"));

/** An `index.yaml` is often another tool's, so keys that we do not know are let be. */
export const TeamRuleIndex = z.looseObject({
  rules: z.nullish(z.array(z.looseObject({ ...fields, name: z.optional(text) }))),
});

export interface TeamRule {
  id: string;
  title: string;
  priority: "MUST" | "SHOULD" | "MAY";
  scope: "all" | "agents" | "orchestrator";
  /** Its own text, or that of the Markdown file it names. */
  text: string;
  /** The YAML file, and the Markdown file if there is one. Absolute. */
  file: string;
  document?: string;
  check?: Check;
}
