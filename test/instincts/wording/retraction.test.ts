import { expect, test } from "vitest";
import { readRetraction } from "../../../src/features/rules/wording/retraction.ts";

test.each([
  ["forget that rule", { sessionOnly: false }],
  ["Oops. Please forget the rule you just learned.", { sessionOnly: false }],
  ["that's not a rule", { sessionOnly: false }],
  ["forget the pnpm rule", { about: "pnpm", sessionOnly: false }],
  ["drop the rule about pushing to main", { about: "pushing to main", sessionOnly: false }],
  ["Forget what I said about tabs", { about: "tabs", sessionOnly: false }],
  ["the pnpm rule no longer applies", { about: "pnpm", sessionOnly: false }],
  ["ignore that rule for this session", { sessionOnly: true }],
  ["ignore that rule", { sessionOnly: true }],
  ["For now, drop the pnpm rule", { about: "pnpm", sessionOnly: true }],
  ["that was only for this session", { sessionOnly: true, narrow: true }],
])("%s takes a rule back", (prompt, retraction) => expect(readRetraction(prompt)).toEqual(retraction));

test.each([
  "don't forget to run the tests",
  "never forget that rule",
  "forget it",
  "disable the no-console rule",
  "remove the eslint rule",
  "drop that rule from .eslintrc",
  "eslint complains again. Disable that rule.",
  "delete the rule engine",
  "why did you ignore that rule?",
  "> forget that rule",
])("%s takes none back", (prompt) => expect(readRetraction(prompt)).toBeUndefined());
