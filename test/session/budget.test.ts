import fc from "fast-check";
import { expect, test } from "vitest";
import { spendBudget } from "../../src/session/budget.ts";
import { tokensIn } from "../../src/text/plain.ts";

test("whatever is offered, the context stays within its budget", () => {
  const text = fc
    .tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.integer({ min: 1, max: 40 }))
    .map(([piece, times]) => piece.repeat(times));
  const remark = fc.record({
    text,
    rank: fc.constantFrom("rule", "memory", "note"),
    heading: fc.constantFrom(undefined, "Rules:", "Memory:"),
  });
  fc.assert(
    fc.property(fc.array(remark, { maxLength: 80, size: "max" }), (remarks) => {
      expect(tokensIn(spendBudget("session-start", remarks).context)).toBeLessThanOrEqual(1500);
      expect(tokensIn(spendBudget("pre-tool-use", remarks).context)).toBeLessThanOrEqual(150);
    }),
    { seed: 2 },
  );
});

test("rules go before notes, nothing is said twice, and what is cut is pointed to", () => {
  const rule = { text: "- rule", rank: "rule", heading: "Rules:" } as const;
  const { context } = spendBudget("session-start", [
    { text: "note", rank: "note" },
    rule,
    rule,
    { text: "x".repeat(7000), rank: "memory" },
  ]);
  expect(context).toMatch(/^Rules:\n- rule\n\nnote\n\nMore is stored: .*`recall`/);
});
