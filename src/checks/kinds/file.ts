import type { CompiledGlob } from "../../text/globs.ts";
import type { ActOf, FileOp, Keys, Kind } from "../kind.ts";

function mayMatchPath(globs: readonly CompiledGlob[], path: string): CompiledGlob[] {
  const lower = path.toLowerCase();
  return globs.filter(({ literal }) => lower.includes(literal));
}

export function matchesPath(globs: readonly CompiledGlob[], path: string): boolean {
  return mayMatchPath(globs, path).some(({ source }) => new RegExp(source, "i").test(path));
}

const covered = (ops: FileOp[]): FileOp[] => (ops.includes("edit") ? [...ops, "create", "delete"] : ops);

const keys = {
  file: {
    type: "fileOps",
    about: "What is done to a file. `edit` covers creating and deleting too.",
    matches: (ops, { op }) => covered(ops).includes(op),
  },
  paths: {
    type: "globs",
    about: "Globs from the project root. One without a slash matches at any depth.",
    matches: (globs, { path }) => matchesPath(globs, path),
    mayMatch: (globs, { path }) => mayMatchPath(globs, path).length > 0,
  },
  contains: {
    type: "pattern",
    about: "A regular expression over the text that is written.",
    matches: (pattern, { text = "" }) => new RegExp(pattern, "m").test(text),
  },
} satisfies Keys<ActOf<"file">>;

export const file: Kind<ActOf<"file">, typeof keys> = {
  subject: "a file",
  keys,
  marks: ["paths", "file"],
  meant: { text: "contains", argument: "paths" },
  shardOf: ({ op }) => `file ${op}`,
  shardsFor: ({ file = ["edit"] }) => covered(file).map((op) => `file ${op}`),
  fault: ({ file = "edit", contains }) =>
    contains && ![file].flat().some((op) => op === "edit" || op === "create")
      ? "`contains` looks at text that is written, which only `edit` and `create` have. Use `file: edit`, or take it out"
      : undefined,
};
