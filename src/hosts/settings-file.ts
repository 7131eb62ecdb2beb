import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { FileProblem } from "../model/problem.ts";
import { readText } from "../store/files.ts";
import { type Fields, fieldsOf } from "./adapter.ts";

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

/** A missing file holds no settings. */
export function readSettings(file: string): Fields {
  return (file.endsWith(".toml") ? parseTomlSettings : parseJsonSettings)(file, readText(file) ?? "");
}
