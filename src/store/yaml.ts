import { type Document, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { FileProblem } from "../model/problem.ts";
import { withLf } from "../text/plain.ts";
import { refuseConflict } from "./conflict.ts";

const MOST_CHARACTERS = 256 * 1024;

function lineOf(document: Document, lines: LineCounter, path: readonly PropertyKey[]): number | undefined {
  for (let depth = path.length; depth >= 0; depth--) {
    const node = depth ? document.getIn(path.slice(0, depth), true) : document.contents;
    if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  }
  return undefined;
}

/** The parser's own test compares each key with every other. */
function repeatedKeyAt(document: Document): number | undefined {
  let at: number | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) if (isScalar(key) && seen.size === seen.add(key.value).size) at ??= key.range?.[0];
    },
  });
  return at;
}

/** Of the ways to read a value that fits none, the one that got furthest is most likely the one meant. */
function likeliest(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const inner =
    issue.code === "invalid_union" && issue.errors.flat().find((e) => e.path.length || e.code !== "invalid_type");
  return inner ? likeliest({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

/** Validates a value, and explains the first fault in plain words. */
export function validate<T extends z.ZodMiniType>(
  schema: T,
  value: unknown,
): { value: z.output<T> } | { fault: string; path: PropertyKey[] } {
  const result = schema.safeParse(value, { error: en().localeError });
  if (result.success) return { value: result.data };
  const issue = likeliest(result.error.issues[0] as z.core.$ZodIssue);
  const where = issue.path.length ? `${issue.path.join(".")}: ` : "";
  return {
    fault: where + issue.message,
    path: issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
  };
}

/** The causes that the parser's own words would not show. */
function hiddenCause(line = ""): string {
  if (line.startsWith("```")) return "; take out the Markdown fence";
  return line.includes("\u00A0") ? "; this line has a no-break space, so retype its spaces" : "";
}

/** Puts a keyword that differs only in letter case as the schema spells it. */
function respell(document: Document, schema: z.ZodMiniType, data: unknown): boolean {
  const respelled = (schema.safeParse(data).error?.issues ?? []).map(likeliest).filter((issue) => {
    const typed = String(document.getIn(issue.path)).toLowerCase();
    const meant = issue.code === "invalid_value" && issue.values.find((value) => String(value).toLowerCase() === typed);
    if (meant) document.setIn(issue.path, meant);
    return meant;
  });
  return respelled.length > 0;
}

/** Throws a FileProblem with the line at fault. An empty document counts as `{}`. */
export function parseYaml<T extends z.ZodMiniType>(file: string, source: string, schema: T): z.output<T> {
  if (source.length > MOST_CHARACTERS)
    throw new FileProblem({ file, message: "holds more YAML than the limit of 256 KB; split it up" });
  // The parser takes a bare CR for part of the line, so an opening comment would swallow the whole file.
  const text = refuseConflict(file, withLf(source));
  const faultAt = (line: number | undefined, message: string) =>
    new FileProblem({ file, line, message: message + hiddenCause(text.split("\n")[(line ?? 0) - 1]) });
  const lines = new LineCounter();
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
    logLevel: "silent",
  });
  const [syntax] = document.errors;
  if (syntax) throw faultAt(lines.linePos(syntax.pos[0]).line, syntax.message);
  const repeated = repeatedKeyAt(document);
  if (repeated !== undefined) throw faultAt(lines.linePos(repeated).line, "Map keys must be unique");
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw new FileProblem({ file, message: (error as Error).message });
  }
  let result = validate(schema, data);
  if ("fault" in result && respell(document, schema, data)) result = validate(schema, document.toJS());
  if ("value" in result) return result.value;
  throw faultAt(lineOf(document, lines, result.path), result.fault);
}
