import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { findEnclosures, proseLines, withoutTypedCode } from "../../src/text/markdown.ts";

const prose = (markdown) => proseLines(markdown).filter(Boolean).join("|");

test.each([
  ["a shorter fence inside", "a\n````md\n```\nx\n```\n````\nb", "a|b"],
  ["a longer closing fence", "```\nx\n`````\nb", "b"],
  ["tildes around backticks", "~~~\n```\nx\n~~~\nb", "b"],
  ["a fence with a language, which closes nothing", "```\n```js\nx\n```\nb", "b"],
  ["an indented fence inside", "```\n    ```\nx\n```\nb", "b"],
  ["a fence that is indented code", "    ```\nb", "    ```|b"],
  ["a fence in a list", "1. a\n   - b\n     ```\n     x\n     ```\n- ```\n  x\n  ```\nc", "1. a|   - b|c"],
  ["CRLF", "a\r\n```\r\nx\r\n```\r\nb", "a|b"],
  ["an unclosed fence", "a\n```\nx", "a"],
  ["an unclosed fence, which ends with its item", "- a\n  ```\n  x\n- b", "- a|- b"],
  ["a code span", "```x``` a\nb", "```x``` a|b"],
  ["a fence in a comment", "<!--\n```\n--> a\nb", "a|b"],
])("code is told from prose with %s", (_, markdown, expected) => expect(prose(markdown)).toBe(expected));

test("the lines taken for code are those that a CommonMark parser finds", () => {
  const indent = fc.constantFrom("", "", " ", "  ", "   ", "    ", "      ", "\t");
  const start = fc.constantFrom("", "", "", "- ", "1. ", "- - ");
  const text = fc.constantFrom("```", "````", "~~~", "~~~~", "```js", "~~~ `", "``` ", "# a");
  const line = fc.tuple(indent, start, text).map((parts) => parts.join(""));
  const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)];
  fc.assert(
    fc.property(fc.array(line, { maxLength: 10 }), (lines) => {
      const markdown = lines.join("\n");
      const parsed = nodes(fromMarkdown(markdown))
        .filter(({ type, position }) => type === "code" && /^[`~]/.test(markdown.slice(position.start.offset)))
        .map(({ position, value }) => [position.start.line - 1, value ? value.split("\n").length : 0]);
      const found = findEnclosures(lines).map(({ start, end, closed }) => [start, end - start - (closed ? 2 : 1)]);
      expect(found).toEqual(parsed);
    }),
    { numRuns: 2000 },
  );
});

test("a fence that never closes can be taken for text, however many there are", () => {
  const lines = [...Array(50_000).fill("```js"), "~~~", "x", "~~~"];
  expect(findEnclosures(lines, { onlyClosed: true })).toMatchObject([{ start: 50_000, end: 50_003 }]);
});

test.each([
  ["look: ```\nx\n```\nwhy?", "look: why?"],
  ["```js\nx```\nwhy?", "why?"],
  ["```\nx\n``` why?", "why?"],
  ["why ```x``` here?", "why here?"],
  ["`````\n````\nx\n````\n`````\nwhy?", "why?"],
  ["```\n```js\nx\n```\nwhy?", "why?"],
  ["~~~\r\nx\r\n~~~\r\nwhy?", "why?"],
  ["  ^~~~\nwhy?", "^~~~ why?"],
  ["why?\n```\nx", "why?"],
])("the prompt %j says %j outside its code", (prompt, said) =>
  expect(withoutTypedCode(prompt).replace(/\s+/g, " ").trim()).toBe(said),
);
