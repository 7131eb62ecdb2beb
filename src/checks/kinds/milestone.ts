import type { ActOf, Keys, Kind } from "../kind.ts";
import { COMMAND_TEXT_KEYS } from "./command.ts";

const keys = {
  before: {
    type: "milestones",
    about: "The step that `require` must precede. `stop` is the end of the turn.",
    matches: (names, { name }) => names.includes(name),
  },
  require: {
    type: "text",
    about: "A command that must have passed since the last edit, or one of `test`, `lint`, `build`.",
    // The rule applies either way. Whether it was followed is for the caller to say, who knows the session.
    matches: () => true,
  },
  ...COMMAND_TEXT_KEYS,
} satisfies Keys<ActOf<"milestone">>;

export const milestone: Kind<ActOf<"milestone">, typeof keys> = {
  subject: "what must pass before a step",
  keys,
  marks: ["before"],
  meant: { args: "argument", anyFlag: "argument", contains: "text" },
  shardOf: ({ name }) => `before ${name}`,
  shardsFor: ({ before = [] }) => before.map((name) => `before ${name}`),
  fault: ({ before, argument, text, sql }) =>
    (argument ?? text ?? sql) && [before].flat().every((name) => name === "stop")
      ? "the end of a turn has no command for `argument`, `text` or `sql` to match. Take that key out"
      : undefined,
};
