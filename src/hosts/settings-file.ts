import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { lazyBy } from "../model/lazy.ts";
import { FileProblem, messageOf, type Problem } from "../model/problem.ts";
import { readText } from "../store/files.ts";
import { type Fields, fieldsOf, textOf } from "./fields.ts";
import type { Obstacle } from "./host.ts";

export const isObject = (value: unknown): value is Fields => value === fieldsOf(value) && !Array.isArray(value);

export const valueAt = (root: unknown, path: readonly string[]): unknown =>
  path.reduce((value, key) => fieldsOf(value)[key], root);

function faultIn(text: string, lenient: boolean): ParseError | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient, allowEmptyContent: true });
  return errors[0];
}

/** Both hosts skip a whole settings file over one comment or trailing comma, so only a removal is `lenient`. */
export function parseJsonSettings(file: string, text: string, { lenient = false } = {}): Fields {
  const fault = faultIn(text, true) ?? (lenient ? undefined : faultIn(text, false));
  if (fault) {
    const cause = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, " $&");
    throw new FileProblem({
      file,
      line: text.slice(0, fault.offset).split("\n").length,
      message: faultIn(text, true)
        ? `is not valid JSON (${cause.toLowerCase()}); fix it first`
        : "has a comment or a trailing comma, so the host ignores the whole file; take it out first",
    });
  }
  const settings: unknown = parse(text);
  if (settings === undefined || isObject(settings)) return settings ?? {};
  throw new FileProblem({ file, line: 1, message: "must hold a JSON object; fix it first" });
}

export function parseTomlSettings(file: string, text: string): Fields {
  try {
    return parseToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "");
    throw new FileProblem({ file, line: error.line, message: `is not valid TOML (${cause}); fix it first` });
  }
}

const parseSettings = (file: string, text: string): unknown =>
  (file.endsWith(".toml") ? parseTomlSettings : parseJsonSettings)(file, text);

/** Reads each file once, and lists it. One that is missing holds no settings, and one that is faulty is also a problem. */
export function settingsReader(parse = parseSettings) {
  const files: string[] = [];
  const problems: Problem[] = [];
  const read = lazyBy((file): Fields => {
    files.push(file);
    try {
      const text = readText(file);
      return fieldsOf(text && parse(file, text));
    } catch (error) {
      problems.push(error instanceof FileProblem ? error.problem : { file, message: messageOf(error) });
      return {};
    }
  });
  return { read, files, problems };
}

export const unreadable = (problem: Problem): Obstacle => ({
  message: new FileProblem(problem).message,
  fix: "Fix that file. Until then nothing in it takes effect.",
});

/** Reads a subagent that is defined in TOML, into the shape that frontmatter and its Markdown have. */
export function readTomlAgent(file: string, text: string): { data: Record<string, unknown>; body: string } {
  try {
    const { developer_instructions, ...data } = parseToml(text.replaceAll("\r\n", "\n"));
    return { data, body: textOf(developer_instructions) ?? "" };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FileProblem({ file, line: error.line, message: error.message.split("\n", 1).join() });
  }
}
