import * as z from "zod/mini";

const filled = z.string().check(z.minLength(1));

/** Hosts add fields of their own, which are let through. `differsFrom` is a keyword of ours: JSON Schema cannot compare two fields. */
export const TOOL_INPUTS = {
  Bash: z.looseObject({ command: filled }),
  Read: z.looseObject({ file_path: filled }),
  Write: z.looseObject({ file_path: filled, content: z.string() }),
  Edit: z.looseObject({
    file_path: filled,
    old_string: filled,
    new_string: z.string().check(z.meta({ description: "Must differ from old_string.", differsFrom: "old_string" })),
  }),
};
