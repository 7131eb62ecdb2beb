import { basename, dirname } from "node:path";
import { FileProblem, type Problem } from "../../../model/problem.ts";
import { readText } from "../../../store/files.ts";
import { readFrontmatter } from "../../../store/frontmatter.ts";
import { validate } from "../../../store/yaml.ts";
import { oneLine } from "../../../text/plain.ts";
import { SkillFrontmatter } from "./schema.ts";

export interface SkillFile {
  name: string;
  description: string;
  fields: SkillFrontmatter;
  body: string;
  problems: Problem[];
}

/** Both hosts cut descriptions at about this length. */
const DESCRIPTION_LENGTH = 1536;

/** A name is put into commands and told to the agent, so it is kept to one plain word. */
export function plainName(text: string): string {
  return (text.normalize().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.]*/gu) ?? []).join("-").slice(0, 64);
}

/** A list, or one string with commas between the items. A comma inside braces belongs to its glob. */
export function listOf(value: string | readonly string[] | null | undefined): string[] {
  const items = typeof value === "string" ? value.split(/,(?![^{]*\})/) : (value ?? []);
  return items.map((item) => item.trim()).filter(Boolean);
}

/** A faulty key costs only that key: the host still offers the skill, so Ingrained does too. */
function soundFields(file: string, text: string, data: Record<string, unknown>, problems: Problem[]): SkillFrontmatter {
  const result = validate(SkillFrontmatter, data);
  if ("value" in result) return result.value;
  const key = String(result.path[0]);
  const line = text.split("\n").findIndex((each) => each.startsWith(`${key}:`)) + 1 || undefined;
  problems.push({ file, line, message: `${result.fault}, so \`${key}\` is not used` });
  const { [key]: _, ...rest } = data;
  return soundFields(file, text, key === "disable-model-invocation" ? { ...rest, [key]: true } : rest, problems);
}

export function readSkillFile(file: string): SkillFile {
  const text = readText(file);
  if (text === undefined) throw new FileProblem({ file, message: "is no longer there" });
  const { data, body } = readFrontmatter(file, text);
  const problems: Problem[] = [];
  const fields = soundFields(file, text, data, problems);
  const name = plainName(fields.name ?? "") || plainName(basename(dirname(file)));
  if (!name) throw new FileProblem({ file, message: "needs a `name` with a letter or digit in it" });
  const stated = fields.description?.trim();
  const opening = () => body.split(/\n\s*\n/).find((block) => /^\s*[^\s#]/.test(block)) ?? "";
  return { name, description: oneLine(stated || opening(), DESCRIPTION_LENGTH), fields, body: body.trim(), problems };
}
