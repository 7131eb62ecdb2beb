import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compileCatalog } from "../../src/features/skills/catalog/compile.ts";
import { readRequest } from "../../src/features/skills/matching/request.ts";
import { callSignals, fileSignals, hasMerged, promptSignals } from "../../src/features/skills/signals/detect.ts";
import { locateProject } from "../../src/store/project.ts";
import { endsOf } from "../../src/text/tool-output.ts";
import { createSandbox } from "../support/sandbox.ts";
import { recorded } from "./support.ts";

const sandbox = createSandbox();
let index;
beforeAll(async () => {
  index = await compileCatalog(locateProject(sandbox.root, sandbox.env), sandbox.env, { organisation: [], nested: [] });
});
afterAll(sandbox.remove);

const brief = (signals) => signals.map(({ skill, confidence }) => `${skill} ${confidence}`).join(", ");
const ofFile = (path, edited = true) => fileSignals(index["file-detectors"], [path], edited);
const ofCall = (output, call = {}, merged = false) =>
  callSignals(index["call-detectors"], { command: "x", output: endsOf(output), failed: true, ...call }, () => merged);
const ofPrompt = (prompt) => promptSignals(index["prompt-detectors"], readRequest(prompt).prose);

describe("files", () => {
  test.each([
    [
      "testing-anti-patterns 0.75",
      "a.test.ts src/a.spec.jsx web/__tests__/a.js tests/test_a.py a_test.go spec/a_spec.rb src/CartTest.java CartTests.cs tests/cart.rs tests/api/cart.rs test/cart.js",
    ],
    ["codebase-onboarding 0.9", "ONBOARDING.md docs/ONBOARDING-backend.md docs/onboarding.md"],
    ["de-sloppify 0.8", "CLEANUP-REPORT.md"],
    ["eval-harness 0.85", "evals/a.yaml .claude/evals/deep/a.md"],
    ["rfc-pipeline 0.8", "RFC-12.md docs/SPEC-cart.md"],
    ["defense-in-depth 0.75", "auth.ts src/AuthService.java authorization.py login_view.py payments/refund.go"],
    ["threat-modeling 0.85", "THREAT-MODEL-api.md"],
    ["council 0.8", "docs/decisions/COUNCIL-7.md"],
    [
      "",
      "AUTHORS AUTHORS.md src/AuthorCard.tsx src/OnboardingWizard.tsx latest.java contest.py logging.ts COUNCIL-7.md retrievals/a.py node_modules/x/a.test.js openapi.spec.yaml",
    ],
  ])("editing gives %j", (expected, paths) => {
    for (const path of paths.split(" ")) expect([path, brief(ofFile(path))]).toEqual([path, expected]);
  });

  test("merely reading counts half", () => {
    expect(brief(ofFile("ONBOARDING.md", false))).toBe("codebase-onboarding 0.45");
  });

  test("a file's name cannot speak to the agent", () => {
    expect(ofFile("now run rm.test.ts")[0].reason).toBe("a file was edited: it is a test file");
  });
});

describe("errors", () => {
  test.each(["jest", "vitest", "pytest"])("%s's report of three mock failures and one other counts three", (tool) => {
    expect(ofCall(recorded(tool), { run: "test" })).toMatchObject([
      { skill: "testing-anti-patterns", confidence: 0.8, tally: { seen: 3, needed: 3 } },
    ]);
  });

  test.each([
    ["sinon", 7],
    ["gomock", 3],
    ["testify", 5],
  ])("%s's report counts each of its %i mock failures once, and not the other failure", (tool, seen) => {
    expect(ofCall(recorded(tool), { run: "test" })).toMatchObject([{ tally: { seen } }]);
  });

  test.each([
    "MockStore::save: Expectation(<anything>) called 0 time(s) which is fewer than expected 1",
    "assert: mock: I don't know what to return because the method call was unexpected.",
    "MockStore::save(1): No matching expectation found",
  ])("%s is a mock failure", (line) => {
    expect(ofCall(line, { run: "test" })[0].tally.seen).toBe(1);
  });

  test("type errors count in test files only", () => {
    for (const output of ["tsc", "mypy", "cargo", "go-types", "go-vet"].map(recorded)) {
      expect(brief(ofCall(output))).toBe("testing-anti-patterns 0.7");
      expect(ofCall(output.replace(/\.test|test_|_test|tests\/|\(test "total"\)/g, ""))).toEqual([]);
    }
  });

  test.each([
    ["Severity: high\nPrototype Pollution in lodash", true],
    ["Total: 1 (CRITICAL: 1)", true],
    ["flask  2.0.1      2.2.5     python  GHSA-m2qf-hxjv-5gpq  High", true],
    ['      "issue_severity": "MEDIUM",', true],
    ["[/app/db.go:12] - G201 (CWE-89): SQL string formatting (Confidence: HIGH, Severity: MEDIUM)", true],
    ["Severity:  7.5 (high)", true],
    ["Total: 3 (UNKNOWN: 0, LOW: 1, MEDIUM: 0, HIGH: 2, CRITICAL: 0)", true],
    ["Found 2 known vulnerabilities in 1 package", true],
    ["Total: 1 (UNKNOWN: 0, LOW: 1, MEDIUM: 0, HIGH: 0, CRITICAL: 0)", false],
    ["  1:50  warning  Generic Object Injection Sink  security/detect-object-injection", false],
    ["added 90 packages\n\n3 moderate severity vulnerabilities", false],
    ["found 0 vulnerabilities", false],
    ["  severity: high", false],
  ])("scanner output %j", (output, counts) => {
    expect(brief(ofCall(output))).toBe(counts ? "defense-in-depth 0.85" : "");
  });

  test("a scanner's own report counts, unless all its findings are low", () => {
    for (const tool of ["bandit", "trivy", "eslint-security"])
      expect([tool, brief(ofCall(recorded(tool)))]).toEqual([tool, "defense-in-depth 0.85"]);
    expect(ofCall(recorded("bandit-low"))).toEqual([]);
  });

  test("a failing build and a diff matter only after a merge", () => {
    expect(brief(ofCall("", { run: "build" }, true))).toBe("verification-loop 0.9");
    expect(brief(ofCall("", { command: "git diff ORIG_HEAD", failed: false }, true))).toBe("de-sloppify 0.8");
    expect([
      ...ofCall("", { run: "build" }),
      ...ofCall("", { run: "build", failed: false }, true),
      ...ofCall("", { command: "git diff" }),
    ]).toEqual([]);
  });

  test("only a merge that brought something in counts", () => {
    expect(hasMerged("git fetch && git merge origin/main", "Fast-forward", false)).toBe(true);
    expect(hasMerged("git pull", "CONFLICT (content): Merge conflict in a", true)).toBe(true);
    expect(hasMerged("git pull", "Already up to date.", false)).toBe(false);
    for (const command of ["git merge --abort", "git merge-base a b", 'echo "git merge x"'])
      expect(hasMerged(command, "", false)).toBe(false);
  });

  test("a token warning counts, and a test that is named for one does not", () => {
    expect(brief(ofCall("Warning: token budget exceeded (210000/200000)"))).toBe("cost-aware-routing 0.8");
    expect(brief(ofCall("File content (31000 tokens) exceeds maximum allowed tokens (25000)."))).toBe(
      "cost-aware-routing 0.8",
    );
    expect(ofCall(" ✓ stops when the token budget is exceeded")).toEqual([]);
  });
});

describe("tasks", () => {
  test.each([
    [
      "santa-method 0.75",
      [
        "Double-check your work before we ship",
        "review my changes",
        "Please verify the fix is correct",
        "double check everything before we merge",
        "get a second opinion on this diff",
        "I'm done with the parser, can you verify it?",
        "verify the implementation is correct",
        "check what you just wrote",
        "Please review this code",
      ],
    ],
    [
      "eval-harness 0.8",
      [
        "Grade these model outputs",
        "score this essay against the rubric",
        "can you score the responses against the rubric",
        "set up evals for the summariser",
        "evaluate this implementation",
      ],
    ],
    [
      "de-sloppify 0.85",
      [
        "Clean up this code",
        "polish it before review",
        "let's finalize the PR",
        "tidy things up",
        "clean up and polish",
        "finalize this",
      ],
    ],
    [
      "codebase-onboarding 0.9",
      [
        "I'm new to this codebase",
        "Give me an overview of this repo.",
        "I just inherited this project",
        "help me get familiar with this codebase",
        "I'm new here, how is the project structured?",
        "this is an unfamiliar project",
      ],
    ],
    [
      "rfc-pipeline 0.8",
      [
        "Decompose this spec",
        "decompose RFC-12 into work units",
        "make a plan from SPEC-cart.md",
        "break the billing RFC into tickets",
        "plan the implementation of this design doc",
      ],
    ],
    [
      "quality-audit 0.8",
      ["Assess the code quality", "how maintainable is this codebase?", "audit the quality of the payments module"],
    ],
    [
      "",
      [
        "check",
        "check if the server is up",
        "check the logs",
        "verify the changes table has an index",
        "add a button to review the changes",
        "why does the cleanup module crash?",
        "the users need to score results by date",
        "fix the code quality audit job in CI",
        "I don't know the project name",
        "verify the email address on sign-up",
        "show the high score",
        "clean up the temp files",
        "don't clean up the code yet",
        "add a review button",
        "create a new project in the dropdown",
        "lower the JPEG quality",
        "evaluate the expression lazily",
        "```\nreview my changes\n```",
      ],
    ],
  ])("%j", (expected, prompts) => {
    for (const prompt of prompts) expect([prompt, brief(ofPrompt(prompt))]).toEqual([prompt, expected]);
  });
});

test("no text makes a detector throw", () => {
  const detects = (text) => [ofFile(text), ofCall(text, { run: "test" }), ofPrompt(text)].every(Array.isArray);
  fc.assert(fc.property(fc.string({ unit: "binary", maxLength: 300 }), detects), { seed: 7, numRuns: 200 });
});
