import { join } from "node:path";
import { parse } from "smol-toml";
import { readText, statOf } from "../../store/files.ts";
import { fieldsOf } from "../fields.ts";
import type { ModelProgram, User } from "../host.ts";
import { codexFolder } from "./paths.ts";

/** Codex has no one switch for its tools. What these leave is a patch tool, which the read-only sandbox refuses. */
const FEATURES_OFF = [
  "shell_tool",
  "shell_snapshot",
  "view_image",
  "image_generation",
  "hooks",
  "plugins",
  "apps",
  "goals",
  "memories",
];

const SETTINGS = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  "agents.enabled=false",
  'web_search="disabled"',
  'approval_policy="never"',
  "notify=[]",
  'developer_instructions=""',
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  "include_environment_context=false",
  "include_permissions_instructions=false",
];

/** The user's config must load, since it may name their provider. Tables merge, so each server is switched off by name. */
function serversOff(user: User): string {
  const config = parse(readText(join(codexFolder(user, user.env), "config.toml")) ?? "");
  const servers = Object.keys(fieldsOf(config.mcp_servers)).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return `mcp_servers={${servers.join(",")}}`;
}

/** `$name` in a prompt would send the user's skill of that name. */
function mentionedSkillsOff(prompt: string): string {
  const names = new Set(prompt.match(/(?<=\$)[\w:-]{1,64}/g));
  return `skills.config=[${[...names].map((name) => `{name="${name}",enabled=false}`).join(",")}]`;
}

export const program: ModelProgram = {
  model: (config) => config.codex_model,

  launch({ instructions, prompt, schema, model }, user, stage) {
    const settings = [
      ...SETTINGS,
      serversOff(user),
      mentionedSkillsOff(prompt),
      `model_instructions_file=${JSON.stringify(stage("instructions.md", instructions))}`,
    ];
    return {
      args: [
        ...["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never"],
        ...["--output-schema", stage("schema.json", JSON.stringify(schema))],
        ...settings.flatMap((setting) => ["-c", setting]),
        ...(model ? ["--model", model] : []),
        "-",
      ],
    };
  },

  // The events of --json do not name the model, so the progress report on stderr is read instead.
  read({ succeeded, stdout, stderr }) {
    const tokens = [...stderr.matchAll(/^tokens used\r?\n(\d.*)/gm)].at(-1)?.[1]?.replace(/\D/g, "");
    const used = { model: stderr.match(/^model: (\S+)/m)?.[1], tokens: Number(tokens ?? 0) };
    if (succeeded) return { ...used, answer: stdout };
    return { ...used, error: [...stderr.matchAll(/^error: (.+)/gim)].at(-1)?.[1] };
  },

  alwaysSends: (user) =>
    ["AGENTS.override.md", "AGENTS.md"]
      .map((name) => join(codexFolder(user, user.env), name))
      .filter((file) => statOf(file)?.size)
      .slice(0, 1),
};
