import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { failed, ROOT, ran } from "../support/history.ts";

const SUMMARIES = [
  [
    "npx vitest run",
    " Test Files  3 passed (3)\n      Tests  12 passed | 1 skipped (13)",
    "      Tests  1 failed | 11 passed (12)",
  ],
  ["npx jest", "Tests:       1 skipped, 4 passed, 5 total", "Tests:       1 failed, 4 passed, 5 total"],
  ["npx mocha", "  8 passing (20ms)", "  7 passing (20ms)\n  1 failing"],
  ["bun test", "error: logged on purpose\n 12 pass\n 0 fail", " 11 pass\n 1 fail"],
  ["node --test", "# pass 3\n# fail 0", "# pass 2\n# fail 1"],
  ["pytest", "===== 5 passed, 1 xfailed in 0.12s =====", "===== 4 passed, 1 error in 0.12s ====="],
  ["python -m unittest", "Ran 3 tests in 0.001s\n\nOK", "Ran 3 tests in 0.001s\n\nFAILED (failures=1)"],
  ["go test ./...", "ok  \texample.com/a\t0.01s\nok  \texample.com/b\t(cached)", "ok  \texample.com/b\t0.01s\nFAIL"],
  [
    "cargo test",
    "test result: ok. 3 passed; 0 failed; 0 ignored",
    "test result: FAILED. 2 passed; 1 failed; 0 ignored",
  ],
  ["mvn test", "[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS", "[INFO] BUILD FAILURE"],
  ["./gradlew test", "BUILD SUCCESSFUL in 3s", "BUILD FAILED in 3s"],
  ["dotnet test", "Passed!  - Failed:     0, Passed:     5", "Failed!  - Failed:     1, Passed:     4"],
  ["bundle exec rspec", "9 examples, 0 failures", "9 examples, 2 failures"],
  ["bin/rails test", "5 runs, 9 assertions, 0 failures, 0 errors", "5 runs, 9 assertions, 0 failures, 1 errors"],
  ["vendor/bin/phpunit", "OK (3 tests, 5 assertions)", "FAILURES!\nTests: 3, Assertions: 5, Failures: 1."],
  [
    "turbo run test",
    "web:test:       Tests  3 passed (3)",
    "web:test:       Tests  3 passed (3)\napi:test:  FAIL  a.test.ts",
  ],
  ["npm run build", "\u001B[32m✓ built in 2.5s\u001B[0m", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
  ["cargo build", "    Finished `dev` profile [unoptimized] target(s) in 0.5s", "error[E0425]: cannot find value `x`"],
  ["npx eslint .", "✖ 2 problems (0 errors, 2 warnings)", "✖ 2 problems (1 error, 1 warning)"],
  ["ruff check .", "All checks passed!", "Found 2 errors."],
  ["golangci-lint run", "0 issues.", "2 issues:"],
];

describe("the outcome of a run", () => {
  test.each(SUMMARIES)("`%s | tail` is read from its summary", (command, pass, fail) => {
    const outcomes = [pass, fail, "Running…"].map((output) => ran(`${command} 2>&1 | tail -20`, output).outcome);
    expect(outcomes).toEqual(["success", "failure", "unknown"]);
  });

  test.each([
    "npm test",
    "cd web && npm test 2>&1",
    "npm test > /tmp/out.log 2>&1",
    "git status; npm test",
    "(cd web && npm test)",
    "set -o pipefail; npm test | tail",
    "bash -c 'cd web; npm test'",
    "npm test && git commit -m \"$(cat <<'EOF'\nOne; two | three\nEOF\n)\"",
  ])("the exit code of `%s` is believed", (command) => {
    expect(ran(command, "FAIL is only a word here")).toMatchObject({ run: "test", outcome: "success" });
  });

  test.each([
    "npm test; echo done",
    "npm test\necho done",
    "npm test || true",
    "true || npm test",
    "npm test &",
    "! npm test",
    "pnpm test:unit | cat",
    "(npm test; echo done)",
    "bash -c 'npm test; true'",
    "if npm test; then echo yes; fi",
  ])("`%s` hides the exit code", (command) => expect(ran(command).outcome).toBe("unknown"));

  test("an echoed exit code is read", () => {
    const outcomes = ["exit: 0", "exit: 2"].map((output) => ran('npx tsc; echo "exit: $?"', output).outcome);
    expect(outcomes).toEqual(["success", "failure"]);
    expect(ran('npx tsc | tail; echo "exit: $?"', "exit: 0").outcome).toBe("unknown");
  });

  test("packages that passed prove nothing when the rest was cut away", () => {
    const ok = "ok  \texample.com/a\t0.01s";
    const filters = ["head -1", "grep ok", "grep -v FAIL", "grep -E 'ok|FAIL'"];
    expect(filters.map((filter) => ran(`go test ./... | ${filter}`, ok).outcome)).toEqual([
      "unknown",
      "unknown",
      "unknown",
      "success",
    ]);
  });

  test("each hidden run needs its own summary", () => {
    expect(ran("npm run lint | tail; npm test | tail", "Tests  3 passed (3)").outcome).toBe("unknown");
    expect(ran("go build ./... && go test ./... | tail", "ok  \ta\t0.1s").outcome).toBe("success");
  });

  test("a trailing grep that finds nothing is not a failed test", () => {
    expect(failed("npm test 2>&1 | grep FAIL", "").outcome).toBe("unknown");
    expect(failed("rg missing src", "").outcome).toBe("success");
  });

  test("a later command's failure is not blamed on the tests", () => {
    expect(failed("npm test && git push", "Tests  3 passed (3)\nerror: failed to push some refs")).toMatchObject({
      outcome: "failure",
      run: undefined,
    });
    expect(failed("npm test && git push", "Tests  1 failed (3)")).toMatchObject({ outcome: "failure", run: "test" });
  });

  test("a cancelled call has neither failed nor edited", () => {
    const entry = ran("rm a.ts && npm test", "Tests  1 failed", "cancelled");
    expect([entry.outcome, entry.error, entry.edited]).toEqual(["cancelled", undefined, undefined]);
  });

  test("a piped script is not taken to have passed", () => {
    expect(ran("./scripts/smoke.sh | tail").outcome).toBe("unknown");
    expect(ran("cat a | tail").outcome).toBe("success");
  });

  test("the summary is found at the end of 50 MB", () => {
    expect(ran("npm test | cat", `${"x".repeat(50e6)}\n Tests  1 failed (1)\n`).outcome).toBe("failure");
  });
});

describe("the error line", () => {
  test.each([
    ["> app test\n> vitest\n\nsh: 1: vitest: not found", "sh: vitest: not found"],
    ["--- FAIL: TestSync (0.02s)\n    sync_test.go:89: cannot sign commit\nFAIL", "sync_test.go: cannot sign commit"],
    ["Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'HOST'", "KeyError: 'HOST'"],
    [
      `\u001B[31m${ROOT}/src/a.ts(3,10): error TS2305: no member 'User'.\u001B[0m`,
      "src/a.ts: error TS2305: no member 'User'.",
    ],
    ["Error: ENOENT: no such file, open '/tmp/x-8Hq2/db' after 31ms", "Error: ENOENT: no such file, open '<tmp>'"],
    ["2027-01-02T08:00:01.120Z Error: pool 0xc000123abc closed", "Error: pool <id> closed"],
    ['npm error Missing script: "test"\nnpm error A complete log is in x.log', 'npm error Missing script: "test"'],
  ])("of %j names the cause and nothing that varies", (output, error) =>
    expect(failed("npm test", output).error).toBe(error),
  );

  test("holds no secret", () => {
    expect(failed("npm test", `Error: bad token ${["ghp", "a1B2".repeat(9)].join("_")}`).error).toBe(
      "Error: bad token [REDACTED]",
    );
  });
});

describe("files", () => {
  test.each([
    ["cat a.ts b.ts | head -n 5", ["a.ts", "b.ts"]],
    ["cd web && sed -n '1,20p' 'my app.ts'", ["web/my app.ts"]],
    ["tail -n 5 ~/notes.md", ["/nowhere/notes.md"]],
  ])("`%s` reads %j", (command, read) => expect(ran(command).read).toEqual(read));

  test.each([
    ["cat > src/a.ts <<'EOF'\nx\nEOF", ["src/a.ts"]],
    ["echo x | tee -a a.txt", ["a.txt"]],
    ["sed -i '' 's/a/b/' a.ts", ["a.ts"]],
    ["perl -pi -e 's/a/b/' a.ts", ["a.ts"]],
    ["mv a.ts lib/", ["a.ts", "lib/a.ts"]],
    ["git rm -r old && rm b.ts", ["old", "b.ts"]],
    ["git show HEAD~1:a.go > a.go", ["a.go"]],
    ["rm src/build/plan.ts", ["src/build/plan.ts"]],
    ["npm test > test.log 2>/dev/null; rm -rf node_modules dist /tmp/x", undefined],
  ])("`%s` edits %j", (command, edited) => expect(ran(command).edited).toEqual(edited));

  test.each([
    "git checkout a.go",
    "git stash pop",
    "git apply x.patch",
    "npx prettier --write .",
    "cargo fmt",
    "npx eslint --fix .",
    "pnpm lint:fix",
    "find . -name '*.ts' | xargs sed -i s/a/b/",
    "python3 - <<'E'\nopen('a.py', 'w').write('x')\nE",
  ])("`%s` rewrites", (command) => expect(ran(command).rewrites).toBe(true));

  test.each([
    "git checkout -b new",
    "git stash list",
    "git restore --staged a",
    "git reset HEAD a",
    "cargo fmt --check",
    "gofmt -l .",
  ])("`%s` rewrites nothing", (command) => expect(ran(command).rewrites).toBeUndefined());

  test("the folder is right whether the host reports it from before or after a cd", () => {
    const folders = [ROOT, `${ROOT}/web`].map((cwd) => ran("cd web && npm test", "", "success", cwd).folder);
    expect(folders).toEqual(["web", "web"]);
    expect(ran("npm test").folder).toBeUndefined();
  });

  test("commits come only from a command that commits", () => {
    const output = "[main (root-commit) 900b1aa] Add search\n 1 file changed";
    expect(ran("git add . && git commit -m x", output).commits).toEqual(["900b1aa Add search"]);
    expect(ran("cat log", output).commits).toBeUndefined();
  });
});

test("no command or output makes it throw, and a hidden run never passes in silence", () => {
  const piece = fc.constantFrom(..."npm test | ; && || & ( ) $( ' \" > echo $? cd .. rm sed -i \n ! <<E".split(" "));
  const command = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(" "));
  fc.assert(
    fc.property(command, fc.string({ unit: "binary" }), (text, output) => {
      expect(failed(text, output).error?.length ?? 0).toBeLessThanOrEqual(200);
      expect(ran(`npm test | tail\n${text}`).outcome).not.toBe("success");
    }),
    { seed: 1, numRuns: 500 },
  );
});
