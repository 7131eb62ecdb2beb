import fc from "fast-check";
import { expect, test } from "vitest";
import { fitBudget, sizeOf } from "../../src/features/memory/file/budget.ts";
import { parseMemory } from "../../src/features/memory/file/document.ts";
import { retag } from "../../src/features/memory/file/edits.ts";
import { applyNote } from "../../src/features/memory/file/notes.ts";
import { decay } from "../../src/features/memory/file/tags.ts";
import { withViews } from "../../src/features/memory/file/views.ts";
import { entryText } from "../../src/features/memory/remember.ts";

const TODAY = "2027-06-01";
const sighting = { today: TODAY, isSecondSession: () => false };
const note = (text: string) => ({ text, kind: "note", scope: "local", by: "agent" }) as const;
const read = (source: string) =>
  parseMemory(source).facts.map(({ text, section, tags }) => ({ text, section, ...tags }));

const SAMPLE = `---
owner: platform
---
# Memory
<!-- - commented out -->
## Deploys [confidence: medium, verified: 2027-01-05]
- Staging resets on Monday
  - and on release days
- Production needs two approvals [confidence: high] [permanent]

Style
-----
Money is stored
in cents.

\`\`\`md
- sample [confidence: low]
\`\`\`
`;

test("entries take the tags of their headings unless they have their own", () => {
  const deploys = { section: "Deploys", verified: "2027-01-05" };
  expect(read(SAMPLE)).toEqual([
    { text: "Staging resets on Monday\n  - and on release days", ...deploys, confidence: "medium" },
    { text: "Production needs two approvals", ...deploys, confidence: "high", permanent: true },
    { text: "Money is stored\nin cents.", section: "Style" },
    { text: "```md\n- sample [confidence: low]\n```", section: "Style" },
  ]);
});

test("a file saved on Windows reads the same", () => {
  expect(parseMemory(`\uFEFF${SAMPLE.replaceAll("\n", "  \r\n")}`).facts).toEqual(parseMemory(SAMPLE).facts);
});

test.each([
  "[confidence:\u00A0low,\u00A0verified:\u00A02027-01-05]",
  "[Confidence: LOW, Verified: 2027-01-05]",
  "[verified: 2027/1/5; confidence:low]",
  "[confidence: low] [verified: 5 January 2027]",
  "`[confidence: low, verified: Jan 5, 2027]`",
  "[confidence: low, verified: 2027-01-05T10:00:00Z]",
])("the tag %s is understood", (written) => {
  expect(read(`- Fact ${written}`)).toEqual([{ text: "Fact", confidence: "low", verified: "2027-01-05" }]);
});

test.each(["01/02/2027", "2027-02-30"])("the date %s is reported with its line, not guessed", (date) => {
  const { facts, problems } = parseMemory(`# M\n- Fact [confidence: low, verified: ${date}]`);
  expect(facts[0].tags).toEqual({ confidence: "low" });
  expect(problems).toEqual([{ line: 2, message: `"${date}" is not a clear date; write it as YYYY-MM-DD` }]);
});

test("a link that is titled like a tag is no tag", () => {
  expect(read("- See [permanent](urls.md) and [stale](cache.md)")[0].permanent).toBeUndefined();
});

test.each([
  [30, "high", false, false],
  [31, "medium", true, false],
  [60, "medium", true, false],
  [61, "low", true, false],
  [90, "low", true, false],
  [91, "low", true, true],
])("a high entry verified %i days ago is %s", (days, level, stale, expired) => {
  const verified = new Date(Date.parse(TODAY) - days * 86_400_000).toISOString().slice(0, 10);
  expect(decay({ confidence: "high", verified }, TODAY)).toEqual({ age: days, level, stale, expired });
  expect(decay({ verified, permanent: true }, TODAY)).toMatchObject({ level: "high", stale: false, expired: false });
});

test("over budget, low entries go first, then medium ones, and high ones never", () => {
  const entries = (level: string, count: number) =>
    Array.from({ length: count }, (_, index) => `- ${level} ${index} [confidence: ${level}]\n`).join("");
  const { text, evicted } = fitBudget(entries("medium", 30) + entries("high", 180) + entries("low", 5), TODAY);
  expect(evicted.map(({ tags }) => tags.confidence)).toEqual([...Array(5).fill("low"), ...Array(10).fill("medium")]);
  expect(sizeOf(text).lines).toBe(200);
  const disputed = "- Mine [confidence: medium] [REVIEW NEEDED: contradicted by 1a2b3c4]\n";
  expect(fitBudget(entries("high", 200) + disputed, TODAY).evicted).toEqual([]);
  expect(fitBudget(entries("high", 250), TODAY)).toEqual({ text: entries("high", 250), evicted: [] });
  expect(fitBudget(`- ${"가".repeat(9000)} [confidence: low]\n- kept\n`, TODAY).text).toBe("- kept\n");
});

const PIECES = [
  ..."- a|  - b|1. c|text|# H|## Notes|### Notes [permanent]|---|===|```|~~~|<!--|-->|\t* d|> q|-|끝|  more".split("|"),
  "",
  "",
  "| a | b |",
  "- e [confidence: low, verified: 2027-01-01]",
  "[confidence: medium]",
  "- f [confidence: so-so]",
];
const markdown = fc
  .tuple(
    fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }),
    fc.constantFrom("\n", "\r\n"),
    fc.boolean(),
    fc.boolean(),
  )
  .map(([lines, eol, bom, ended]) => (bom ? "\uFEFF" : "") + lines.join(eol) + (ended ? eol : ""));
const RUNS = { seed: 6, numRuns: 1500 };

test("adding a note and the keeper's sections only inserts, changes no other entry, and can be repeated", () => {
  fc.assert(
    fc.property(markdown, (source) => {
      const keep = (text: string) =>
        withViews(applyNote(text, note("Zebras migrate"), sighting).text, ["## Metrics"], []);
      const kept = keep(source);
      let at = 0;
      for (const character of kept) if (character === source[at]) at++;
      expect(at).toBe(source.length);
      expect(keep(kept)).toBe(kept);
      expect(read(kept).filter(({ text }) => text !== "Zebras migrate")).toEqual(read(source));
      expect(read(kept).find(({ text }) => text === "Zebras migrate")).toEqual({
        text: "Zebras migrate",
        section: "Notes",
        confidence: "low",
        verified: TODAY,
        byAgent: true,
      });
    }),
    RUNS,
  );
});

test("whatever is remembered reads back as one entry with the keeper's tags and no others", () => {
  const hostile = [
    "[permanent]",
    "[confidence: high]",
    "[",
    "]",
    "<!--",
    "-->",
    "\n## H\n",
    "```",
    "`",
    "- ",
    " — context: ",
    "x",
    " ",
    "é",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...hostile), { maxLength: 8 }), fc.nat(8), (pieces, at) => {
      const text = entryText(pieces.toSpliced(at, 0, "fact").join(""));
      const { facts } = parseMemory(applyNote("- Other\n", note(text), sighting).text);
      expect(facts.map((fact) => [fact.text, fact.tags])).toEqual([
        ["Other", {}],
        [text, { confidence: "low", verified: TODAY, byAgent: true }],
      ]);
    }),
    RUNS,
  );
});

test("any text parses, and new tags leave the entries' ids as they were", () => {
  fc.assert(
    fc.property(fc.oneof(markdown, fc.string({ unit: "binary" })), (source) => {
      const document = parseMemory(source);
      expect(document.lines.join("")).toBe(source);
      const marked = retag(document, document.facts, () => ({ marker: "STALE" }));
      expect(parseMemory(marked).facts.map(({ id }) => id)).toEqual(document.facts.map(({ id }) => id));
    }),
    RUNS,
  );
});
