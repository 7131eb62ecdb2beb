import * as z from "zod/mini";
import { GuardPack } from "../../src/checks/schema.ts";
import { TeamRuleFile, TeamRuleIndex } from "../../src/checks/team-file.ts";
import { Instinct } from "../../src/features/rules/instincts/instinct.ts";
import { SignalsFile, SkillFrontmatter } from "../../src/features/skills/catalog/skill-file.ts";
import { TOOL_INPUTS } from "../../src/hosts/tool-inputs.ts";
import { ConfigFile } from "../../src/model/config-schema.ts";

const SCHEMAS = {
  config: ConfigFile,
  "guard-pack": GuardPack,
  instinct: Instinct,
  signals: SignalsFile,
  "skill-frontmatter": SkillFrontmatter,
  "team-rule": TeamRuleFile,
  "team-rule-index": TeamRuleIndex,
  "tool-inputs": z.partial(z.object(TOOL_INPUTS)),
};

/** The JSON Schemas, by their path in the repository. */
export function schemaFiles(): Record<string, string> {
  const files = Object.entries(SCHEMAS).map(([name, schema]) => [
    `schemas/${name}.json`,
    `${JSON.stringify(z.toJSONSchema(schema, { io: "input", target: "draft-7" }), null, 2)}\n`,
  ]);
  return Object.fromEntries(files);
}
