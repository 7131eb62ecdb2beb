import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { linkPages, placePages } from "../../src/features/wiki/pages.ts";
import { asText, link, splitPage, withBlock } from "../../src/features/wiki/render.ts";
import { outlineOf } from "../../src/features/wiki/sources.ts";

const PIECES = [..."`*_[]()<>#!&|\\-+=~:.%? \n\té", "```", "1", "a", "<b>", "&amp;", "---", "<!-- ingrained:end -->"];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(""));
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 1000 });
const typesIn = (node) => [node.type, ...(node.children ?? []).flatMap(typesIn)];

test("a source's words stay text on a page", () => {
  holds(markup, (words) => {
    expect(["root", "paragraph", "text", "inlineCode"]).toEqual(
      expect.arrayContaining(typesIn(fromMarkdown(asText(words)))),
    );
  });
});

test("a link leads to its file, whatever the file and the words are", () => {
  holds(markup, markup, (words, name) => {
    const [only, ...rest] = fromMarkdown(link(words, "a/b.md", `c/x${name}x`)).children[0].children;
    expect([decodeURIComponent(only.url), rest]).toEqual([`../c/x${name}x`, []]);
  });
});

test("writing a block twice keeps the notes, and the second time changes nothing", () => {
  const notes = markup.filter((text) => !text.includes("ingrained"));
  holds(notes, markup, (before, words) => {
    const page = withBlock("page.md", before, asText(words));
    expect(splitPage("page.md", page).before.trimEnd()).toBe(before.trimEnd());
    expect(withBlock("page.md", page, asText(words))).toBe(page);
  });
});

test("an outline skips code, comments and badges, and reads both kinds of heading", () => {
  const text =
    "Title\n=====\n\n[![ci](a)](b)\n\n<!--\n## No\n-->\n````md\n```\n## No\n````\nFirst\nlines.\n\nMore.\n\n## [A](x) ##\n### Deep\nB\n---\n";
  expect(outlineOf(text)).toMatchObject({ title: "Title", opening: "First lines.", headings: ["A", "B"] });
});

test("whatever a code block holds, it adds nothing to the outline", () => {
  holds(markup, (code) => {
    const text = `# T\n${"~".repeat(20)}\n${code}\n${"~".repeat(20)}\nAfter.`;
    expect(outlineOf(text)).toMatchObject({ title: "T", headings: [], opening: "After." });
  });
});

test.each([
  ["Run `deploy` now.", ["deploy"]],
  ["Type /deploy, or $deploy.", ["deploy"]],
  ["See [[deploy]] and the deploy skill.", ["deploy"]],
  ["Read .claude/skills/deploy/SKILL.md.", ["deploy"]],
  ["[It](../.claude/skills/deploy/)", ["deploy"]],
  ["[it]: /.claude/skills/deploy/SKILL.md", ["deploy"]],
  ["Ask code-review.", ["code-review"]],
  ["We deploy on Fridays, to /deploy/now.", []],
  ["Ask code-reviewer about pre-code-review.", []],
])("%s refers to %j", (prose, names) => {
  const source = (kind, name, file, text = "") => ({ kind, name, files: [file], skills: [], prose: text, digest: "" });
  const pages = placePages([
    source("guides", "intro", "guides/intro.md", prose),
    ...["deploy", "code-review"].map((name) => source("skills", name, `.claude/skills/${name}/SKILL.md`)),
  ]);
  linkPages(pages);
  expect(pages[0].refersTo.map(({ name }) => name)).toEqual(names);
});
