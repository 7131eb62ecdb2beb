import { expect, test } from "vitest";
import { sentencesOf } from "../../../src/features/rules/wording/sentences.ts";

test.each([
  ["Fix a.ts first. Then stop! Why?", ["Fix a.ts first.", "Then stop!", "Why?"]],
  ["Use a linter, e.g. biome. Run `a. b` too.", ["Use a linter, e.g. biome.", "Run `a. b` too."]],
  ["Never use git add . in here", ["Never use git add . in here"]],
  ["Never push. Unless I ask.", ["Never push. Unless I ask."]],
  ["Never push to main\nunless I ask", ["Never push to main\nunless I ask"]],
  ["Never push to main.\nExcept on Fridays.", ["Never push to main.\nExcept on Fridays."]],
  ["\uFEFF- one thing\r\n2. another\r\n", ["one thing", "another"]],
  ["先测试。再提交。", ["先测试。", "再提交。"]],
])("%j is split where a reader would split it", (text, sentences) => expect(sentencesOf(text)).toEqual(sentences));

test.each([
  "```sh\nnever do this\n```",
  "> never do this",
  "    never do this",
  '"Never do this.\nOr that."',
  "<log>\nnever do this\n</log>",
  "npm warn never do this\nTypeError: never do this\nsrc/a.ts:3: never do this",
  "// never do this",
])("%j is not the user's prose", (pasted) => {
  expect(sentencesOf(`Before.\n${pasted}\nAfter.`)).toEqual(["Before.", "After."]);
});

test("the paragraph after an announced paste is the user's again", () => {
  expect(sentencesOf("I got this error:\n\nnever call this twice\n\nFix it.")).toEqual([
    "I got this error:",
    "Fix it.",
  ]);
});
