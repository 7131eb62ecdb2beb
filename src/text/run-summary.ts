import type { RunKind } from "../model/journal.ts";

export interface RunSummary {
  failed: boolean;
  /** The kinds of run that the output declares passed as a whole. */
  passed: RunKind[];
  /** A package or suite passed, which is all there is to read when a runner prints no total. */
  partPassed: boolean;
}

/** The pattern is compiled and run only when the output holds the clue, since compiling them all would double a hook's work. */
type Sign = [clue: string, line: RegExp];

/** What runners, compilers and task runners print only when the run has failed. */
const FAILED: Sign[] = [
  // Jest, Vitest, pytest, Bun, Mocha, Playwright, Deno, Cargo, node:test
  [" fail", /(?:^[ =]*|[,|;:] +|(?:Tests?|Files|Suites) +)[1-9]\d* (?:failed|failing|fail$)|^[#ℹ] fail [1-9]/m],
  // RSpec, Minitest, ExUnit, CTest, bundlers, task runners
  [
    " fail",
    /, [1-9]\d* (?:failures?|tests? failed)\b|\d failures, [1-9]\d* errors|[Bb]uild failed|ERROR +(?:task|run) failed/,
  ],
  // Go, Jest, unittest, PHPUnit, Maven, Gradle, .NET, Xcode
  ["FAIL", /^ *(?:--- )?FAIL(?:ED|URES)?\b|BUILD FAIL|(?:Build|TEST) FAILED/m],
  ["Fail", /\b(?:Failures|Failed): +[1-9]|Failed to compile/],
  ["Error", /\bErrors:? +[1-9]/],
  // pytest, ESLint, Biome, Ruff, mypy, Pyright, RSpec
  [
    " error",
    /^=* ?(?:\d+ \w+, )*[1-9]\d* errors?(?:,| in \d)|\([1-9]\d* errors?, |^Found [1-9]\d* errors?\b(?! \(\d+ fixed, 0 remaining)|errors? occurred outside of examples/m,
  ],
  // tsc, C#, rustc, C, npm, Yarn, Bun, just
  [
    "error",
    /\berror (?:TS|CS|MSB|NU)\d+|^error(?:\[\w+\]:|: (?:script|test|could|[Rr]ecipe)| Command failed| during build)|^\S+:\d+(?::\d+)?: (?:fatal )?error\b|^npm error /m,
  ],
  ["ERR", /^npm ERR! |ERR_PNPM_|^mise ERROR |^ERRORS!/m],
  ["ELIFECYCLE", /ELIFECYCLE/],
  ["***", /^g?make.{0,6}: \*\*\* /m],
  ["not ok", /^not ok /m],
  ["panic: ", /^panic: /m],
  [".go:", /^(?:vet: )?\S+\.go:\d+:\d+: /m],
  [" issue", /^[1-9]\d* issues?:|Code style issues/m],
  [" offense", /[1-9]\d* offenses? detected/],
];

/** Signs that the run never started. Tests that pass log such lines on purpose, so they count only where nothing passed. */
const BROKE: Sign[] = [
  [" found", /command not found|: not found$|^No tests? (?:files )?found/m],
  ["odule", /^\S+: No module named |^ModuleNotFoundError|^Error: Cannot find module/m],
  ["error: ", /^error: /m],
];

const PASSED: [RunKind[], Sign[]][] = [
  [
    ["test"],
    [
      [" pass", /^[ =]*(?:(?:Tests?|Test Files|Test Suites|ok \|):? +(?:\d+ \w+, )*)?[1-9]\d* pass(?:ed|ing)\b/m],
      ["tests", /^100% tests passed|All tests passed|tests run: \d+ passed|^DONE \d+ tests/m],
      [" fail", /^ *0 fail$|^[#ℹ] fail 0$|, 0 failures\b/m],
      ["OK", /^OK(?: \(.*\)|, but .*)?$/m],
      ["SUCCEEDED", /TEST SUCCEEDED/],
    ],
  ],
  [
    ["build"],
    [
      ["uil", /built in \d|Build (?:succeeded|success|complete)/],
      ["ompiled", /[Cc]ompiled successfully/],
    ],
  ],
  [
    ["lint"],
    [
      [" issues", /^0 issues\.|^Success: no issues/m],
      [" errors", /^0 errors, |\(0 errors, |\[OK\] No errors|No ESLint warnings/m],
      ["All ", /All checks passed!|All matched files use Prettier/],
      [" offenses", /no offenses detected/],
      ["Checked ", /^Checked \d+ files? in .*No fixes applied/m],
    ],
  ],
  [
    ["build", "lint"],
    [
      ["Finished ", /^ +Finished .* target\(s\) in /m],
      ["0 errors", /\b[Ff]ound 0 errors/],
    ],
  ],
  [
    ["test", "build", "lint"],
    [
      ["BUILD ", /BUILD SUCCE(?:SS|EDED)/],
      ["uccessful", /Tasks: +(\d+) successful, \1 total|Successfully ran target/],
    ],
  ],
];

const PART_PASSED: Sign[] = [
  ["ok", /^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))|^test result: ok\./m],
  ["Passed!", /^Passed! /m],
];

/** Monorepo runners put the package's name before each line. */
const PREFIX = /^(?:[\w@/.-]+[: ](?:test|build|lint|check|typecheck)[\w:-]*: |\[(?:INFO|ERROR|test|build|lint)\] )/gm;

/** What a run says of itself, for when a pipe has hidden its exit code. */
export function readSummary(output: string): RunSummary {
  const text = output.includes(": ") || output.includes("] ") ? output.replace(PREFIX, "") : output;
  const shows = (signs: Sign[]) => signs.some(([clue, line]) => text.includes(clue) && line.test(text));
  const passed = PASSED.flatMap(([kinds, signs]) => (shows(signs) ? kinds : []));
  const partPassed = shows(PART_PASSED);
  return { failed: shows(FAILED) || (!passed.includes("test") && !partPassed && shows(BROKE)), passed, partPassed };
}
