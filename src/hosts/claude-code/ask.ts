import { fieldsOf, parseJson, textOf } from "../fields.ts";
import type { ModelProgram } from "../host.ts";

const TOKEN_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** With `verbose` in the user's settings, the result is the last of a list of messages. */
const resultIn = (stdout: string) => fieldsOf([parseJson(stdout)].flat().at(-1));

export const program: ModelProgram = {
  model: (config) => config.claude_model,

  launch: ({ instructions, schema, model }, _user, stage) => ({
    args: [
      // Unlike --bare, safe mode keeps the user's sign-in.
      ...["--print", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"],
      ...["--no-session-persistence", "--max-turns", "4", "--output-format", "json"],
      ...["--system-prompt-file", stage("instructions.md", instructions), "--json-schema", JSON.stringify(schema)],
      ...(model ? ["--model", model] : []),
    ],
    env: {
      // Even with no tools, `@path` in a prompt would send that file.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      // A wrong key is otherwise tried again until the time limit, and its error is never seen.
      CLAUDE_CODE_MAX_RETRIES: "2",
      CLAUDECODE: undefined,
    },
  }),

  read({ succeeded, stdout }) {
    const { is_error, structured_output, result, subtype, usage, modelUsage } = resultIn(stdout);
    const written = ([, counts]: [string, unknown]) => Number(fieldsOf(counts).outputTokens);
    const [main] = Object.entries(fieldsOf(modelUsage)).sort((a, b) => written(b) - written(a));
    const tokens = TOKEN_COUNTS.reduce((sum, count) => sum + Number(fieldsOf(usage)[count] ?? 0), 0);
    const used = { model: main?.[0], tokens };
    if (!succeeded || is_error) return { ...used, error: textOf(result) ?? textOf(subtype) };
    return { ...used, answer: structured_output ? JSON.stringify(structured_output) : textOf(result) };
  },

  alwaysSends: () => [],
};
