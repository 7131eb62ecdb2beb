import { expect, test } from "vitest";
import { differs, isStatedIn, opposes, overlap, tagsOf } from "../../../src/features/rules/wording/similarity.ts";

test.each([
  ["From now on, please always use pnpm instead of npm!", "use pnpm, not npm"],
  ["Don't use npm, use pnpm", "Prefer `pnpm` over `npm`"],
  ["Never add comments to the code.", "please stop adding code comments"],
  ["Всегда отвечай по-русски", "всегда отвечай по-русски!"],
  ["以后都用中文回答", "以后都用中文回答。"],
])("%s is restated by %s", (a, b) => {
  expect(overlap(a, b)).toBeGreaterThan(0.8);
  expect([opposes(a, b), differs(a, b)]).toEqual([false, false]);
});

test("unrelated rules have little in common", () => {
  expect(overlap("Never push to main", "Always write tests first")).toBe(0);
});

test.each([
  ["Always squash commits", "Never squash commits", true],
  ["use pnpm, not npm", "Use npm instead of pnpm", true],
  ["Always use npm", "Never use npm, use pnpm", true],
  ["Use tabs, not spaces", "prefer spaces over tabs", true],
  ["Always run the tests before committing", "Don't run the tests before committing", true],
  ["In web/, use pnpm, not npm", "In web/, use npm, not pnpm", true],
  ["In web/, use pnpm, not npm", "In api/, use npm, not pnpm", false],
  ["Use tabs in Makefiles", "Never use tabs", false],
  ["Never push to main", "Always push to develop", false],
  ["use pnpm, not npm", "use pnpm, not yarn", false],
  ["Never push without asking", "Always ask before pushing", false],
  ["Don't forget to run the linter", "Always run the linter", false],
])("%s against %s: opposed is %s", (a, b, opposed) =>
  expect([opposes(a, b), opposes(b, a)]).toEqual([opposed, opposed]),
);

test.each([
  ["Never push to main", "Never push to staging"],
  ["Don't edit files in src/a", "Don't edit files in src/b"],
  ["Keep every line of code under 80 characters", "Keep every line of code under 100 characters"],
  ["Always format changed files with prettier", "Always format changed files with biome"],
  [
    "Always name the base branch `trunk-a` in every new pull request",
    "Always name the base branch `trunk-b` in every new pull request",
  ],
])("%s must not merge with %s", (a, b) => expect(differs(a, b)).toBe(true));

test.each([
  ["Add to CLAUDE.md that we always use pnpm, not npm", "- Use `pnpm` (never `npm`) for all package operations.", true],
  [
    "can you update AGENTS.md so you always write a failing test first",
    "- **Always** write a failing test first when fixing bugs",
    true,
  ],
  ["Never push to main", "- Do not push directly to `main`; open a PR.", true],
  ["Never push to main", "- Push to main when CI is green.", false],
  ["Never push to main", "- Never push to staging.", false],
  ["use pnpm, not npm", "- Use npm, not pnpm.", false],
  ["use pnpm, not npm", "## Package manager", false],
])("%s is stated in %s: %s", (sentence, line, stated) => expect(isStatedIn(sentence, line)).toBe(stated));

test.each([
  ["Keep your answers concise", ["communication"]],
  ["Never push to main", ["workflow", "git"]],
  ["Failing tests are the top priority", ["priorities", "testing"]],
  ["use `pnpm`, not npm", ["pnpm", "npm"]],
])("%s is tagged %j", (sentence, tags) => expect(tagsOf(sentence)).toEqual(tags));

test("a text is the same as itself, even with no word that carries meaning", () => {
  expect(overlap("always", "Always")).toBe(1);
});

test("a lasting permission opposes the ban, and not a rule that recommends the same thing", () => {
  expect(opposes("Never run git stash.", "From now on, you can use git stash.")).toBe(true);
  expect(opposes("Use pnpm, not npm.", "From now on, you can use pnpm.")).toBe(false);
});

test.each([
  ["Always use tabs.", "Always use spaces."],
  ["Always use tabs.", "From now on, please use 2 spaces."],
  ["Always indent with tabs", "Indent with four spaces"],
  ["Use tabs for indentation", "Prefer spaces for indentation"],
  ["Always use `npm`", "We use pnpm in this repo"],
  ["Use pnpm, not npm", "Always use yarn"],
  ["Use pnpm, not npm", "Use bun instead of npm"],
  ["In web/, always use jest", "In web/, always use vitest"],
  ["Always run npm test before committing", "Always run pnpm test before committing"],
  ["Always use single quotes", "Always use double quotes"],
  ["Use camelCase for variables", "Use snake_case for variables"],
  ["Always branch from main", "Always branch from develop"],
  ["Always use 2 spaces", "Always use 4 spaces"],
  ["Always use Node 18", "Always use Node 20"],
  ["Keep lines under 80 characters", "Keep lines under 100 characters"],
  ["Commits must be signed", "Commits must not be signed"],
])("%s cannot be followed together with: %s", (a, b) => expect([opposes(a, b), opposes(b, a)]).toEqual([true, true]));

test.each([
  ["Always use tabs.", "Always use pnpm."],
  ["Never use npm", "Never use yarn"],
  ["npm must not be used", "yarn must not be used"],
  ["You can use npm", "You can use yarn"],
  ["Use tabs in Makefiles", "Always use spaces"],
  ["Use tabs in Go", "Use spaces in Python"],
  ["Always use spaces", "Always use 2 spaces"],
  ["Always use 2 spaces", "Always use two spaces"],
  ["Always use Python 3", "Always use Python 3.12"],
  ["Always use postgres", "Always use PostgreSQL"],
  ["Always ask before pushing to main", "Always ask before pushing to develop"],
  ["Always keep main green", "Always keep develop green"],
  ["Run the tests before merging", "Run the tests after merging"],
  ["Always run scripts/lint.sh", "Always run scripts/test.sh"],
  ["Always follow ADR 12", "Always follow ADR 13"],
  ["Always test on Node 18", "Always test on Node 20"],
])("%s can be followed together with: %s", (a, b) => expect([opposes(a, b), opposes(b, a)]).toEqual([false, false]));
