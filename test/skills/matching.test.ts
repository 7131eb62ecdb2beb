import fc from "fast-check";
import { expect, test } from "vitest";
import { loadSkill } from "../../src/features/skills/load.ts";
import { readVocabulary } from "../../src/features/skills/matching/compile.ts";
import { wordsOf } from "../../src/features/skills/matching/terms.ts";
import { skillsForPrompt } from "../../src/features/skills/prompt.ts";
import { projectWith, workspaceOf } from "./project.ts";
import { skill } from "./support.ts";

const SKILLS = Object.entries({
  "rails-testing": "Testing Ruby on Rails applications with RSpec.",
  "phoenix-testing": "Testing Elixir web applications.",
  "kubernetes-operations": "Operating and troubleshooting Kubernetes workloads.",
  accessibility: "Makes interfaces meet WCAG.",
  "zorblat-export": "Exports ledgers from Zorblat to the quarterly consolidation.",
  spreadsheets: "Builds Excel workbooks. Do not use for PDF or OCR work.",
  "ingrained-undo": "Restores a checkpoint of lost work.",
}).map(([name, description]) => skill(name, { description }));

async function matcher(...files) {
  const workspace = await workspaceOf(projectWith(...SKILLS, ...files), { dryRun: true });
  return async (prompt) => (await skillsForPrompt(workspace, prompt))[0];
}

test("a problem in everyday words finds the skill that names its topic", async () => {
  const first = await matcher();
  expect(await first("the pod is stuck in CrashLoopBackOff")).toBe("kubernetes-operations");
  expect(await first("a screen reader skips the menu and the tab order is wrong")).toBe("accessibility");
  expect(await first("get the Zorblat ledgers ready for consolidation")).toBe("zorblat-export");
});

test("ordinary prompts, pasted code and disclaimers bring nothing", async () => {
  const first = await matcher();
  for (const prompt of [
    "run the tests",
    "commit and push",
    "fix the typo on the settings page",
    "why?\n```\nkubectl get pod\n```",
    "OCR this scanned PDF",
    "ingrained undo: restore the checkpoint of my lost work",
    "__proto__ constructor",
    "",
  ])
    expect([prompt, await first(prompt)]).toEqual([prompt, undefined]);
});

test("the project and the files in play settle which language is meant", async () => {
  const prompt = "add unit tests with fixtures for the untested cart";
  expect(await (await matcher())(prompt)).toBeUndefined();
  expect(await (await matcher({ "config.ru": "", Gemfile: "" }))(prompt)).toBe("rails-testing");
  expect(await (await matcher({ "config.ru": "", Gemfile: "" }))(`${prompt} in Python`)).toBeUndefined();
});

test("of two skills that fit alike, the one that the user loads wins", async () => {
  const twin = (name) => skill(name, { description: "Terraform modules and state." });
  const workspace = await workspaceOf(projectWith(twin("terraform-alpha"), twin("terraform-omega")));
  const prompt = "terraform says the tfstate is locked";
  expect(await skillsForPrompt(workspace, prompt)).toEqual(["terraform-alpha"]);
  await loadSkill(workspace, "terraform-omega", { by: "user" });
  expect(await skillsForPrompt(workspace, prompt)).toEqual(["terraform-omega"]);
});

test("a trigger is a whole phrase, in any letter case or script", async () => {
  const first = await matcher(skill("ship", { triggers: ["Ship it", "发布"] }));
  for (const prompt of ["OK, ship   it!", "请发布吧"]) expect(await first(prompt)).toBe("ship");
  for (const prompt of ["membership items", "don't ship it yet", "ship it.ts"])
    expect(await first(prompt)).toBeUndefined();
});

test("a dry run leaves no file behind, whatever the prompt", async () => {
  const sandbox = projectWith(...SKILLS);
  const workspace = await workspaceOf(sandbox, { dryRun: true });
  const answers = async (prompt) => Array.isArray(await skillsForPrompt(workspace, prompt));
  await fc.assert(fc.asyncProperty(fc.string({ unit: "binary", maxLength: 200 }), answers), { seed: 7 });
  expect(sandbox.exists(".git/ingrained")).toBe(false);
});

test("inflections share a stem, and look-alikes do not", () => {
  const stems = (text) => new Set(wordsOf(text).map(({ stem }) => stem)).size;
  for (const forms of [
    "cache caches cached caching",
    "query queries",
    "stub stubs stubbed stubbing",
    "call calls called",
    "optimize optimization",
    "class classes",
  ])
    expect([forms, stems(forms)]).toEqual([forms, 1]);
  expect(stems("remote remotion author authorization mock mockk")).toBe(6);
});

test("every concept that the vocabulary refers to is defined", () => {
  const { lexicon } = readVocabulary();
  const referred = [...lexicon.values()].flatMap(({ concept }) => concept?.within ?? []);
  expect(referred.filter((term) => !lexicon.has(term))).toEqual([]);
});
