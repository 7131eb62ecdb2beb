import fc from "fast-check";
import { expect, test } from "vitest";
import { asPlainText, LEVELS, readTags } from "../../src/features/memory/file/tags.ts";

const PIECES = [
  ...["[", "]", "(", ")", ",", ";", ":", "=", " ", "\n", "`", "\\", "*", "-", "/", "\u00A0", "\0", "é"],
  ...["confidence", "verified", "permanent", "STALE", "REVIEW NEEDED", "agent note", "high", "Low", "__proto__"],
  ...["[confidence: ", "[verified: ", "2027-01-31", "2027-02-30", "0000", "99999", "31 Jan 2027", "May", "13"],
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => `Fact ${pieces.join("")}`);
const RUNS = { seed: 1, numRuns: 5000 };

test("whatever a tag holds, a confidence is a level and a date is a day of the calendar", () => {
  fc.assert(
    fc.property(soup, (line) => {
      const { confidence, verified } = readTags(line).tags;
      expect([undefined, ...LEVELS]).toContain(confidence);
      if (verified) expect(new Date(verified).toISOString().slice(0, 10)).toBe(verified);
    }),
    RUNS,
  );
});

test("text that was made plain carries no tag", () => {
  fc.assert(
    fc.property(soup, (line) => void expect(readTags(asPlainText(line)).tags).toEqual({})),
    RUNS,
  );
});
