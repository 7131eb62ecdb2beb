import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeHints } from "../../src/features/rules/observed/hints.ts";
import { mayTeach, sameError } from "../../src/features/rules/observed/observation.ts";
import { observe } from "../../src/features/rules/observed/observe.ts";
import { edited, failed, history, prompted, ROOT, ran } from "../support/history.ts";

const NO_CLIENT = "Error: @prisma/client did not initialize yet";
const fail = failed("npm test", NO_CLIENT);
const pass = ran("npm test");
const generate = ran("npx prisma generate");
const learned = (...entries) => observe(history(...entries), 0).map(({ command }) => command);

describe("a fix", () => {
  test("is what was done between a failure and a pass", () => {
    expect(observe(history(fail, ran("cat package.json"), generate, pass), 0)).toEqual([
      {
        origin: "fix",
        key: expect.any(String),
        observation: `\`npm test\` fails with: ${NO_CLIENT}`,
        behavior: "Run `npx prisma generate`, then try again.",
        trigger: { error: NO_CLIENT },
        command: "npx prisma generate",
        at: 3000,
      },
    ]);
  });

  test.each([
    ["pnpm install 2>&1 | tail -3", "pnpm install"],
    [`cd ${ROOT}/api && make proto`, "cd api && make proto"],
    ["docker compose up -d db", "docker compose up -d db"],
    ["rm -rf node_modules && npm ci", "rm -rf node_modules && npm ci"],
    ["git submodule update --init", "git submodule update --init"],
    ["./scripts/certs.sh", "./scripts/certs.sh"],
  ])("can be `%s`", (action, command) => expect(learned(fail, ran(action), pass)).toEqual([command]));

  test.each([
    [
      "go test ./a",
      "a_test.go:9: cannot sign",
      "GIT_CONFIG_GLOBAL=/dev/null go test ./... | tail",
      "GIT_CONFIG_GLOBAL=/dev/null go test ./...",
    ],
    ["rtk bun run test", "error: unrecognized subcommand 'bun'", "bun run test", "bun run test"],
    ["pytest", "E   ModuleNotFoundError: No module named 'app'", "uv run pytest -q", "uv run pytest -q"],
    ["pytest", "E   ImportError: app", 'PYTHONPATH="$HOME/my lib" pytest', 'PYTHONPATH="$HOME/my lib" pytest'],
    ["pytest", "E   ImportError: app", "PYTHONPATH=$PWD:${LIB}s pytest", "PYTHONPATH=$PWD:${LIB}s pytest"],
    ["pytest", "bash: pytest: command not found", "source .venv/bin/activate && pytest", "source .venv/bin/activate"],
    ["npm test", 'npm error Missing script: "test"', "npm run test:unit", "npm run test:unit"],
    ["npm test", "npm error enoent Could not read package.json", "cd web && npm test", "cd web && npm test"],
    ["npx jest", "Error: listen EADDRINUSE :::3000", "npx jest --runInBand", "npx jest --runInBand"],
  ])("can be another form of `%s` (%s)", (first, error, second, command) => {
    expect(learned(failed(first, error), ran(second, "ok  \ta\t0.1s"))).toEqual([command]);
  });

  test("can be a build whose output was missing", () => {
    expect(learned(failed("npm test", "Error: Cannot find module '../dist/a.js'"), ran("npm run build"), pass)).toEqual(
      ["npm run build"],
    );
    expect(learned(failed("npm test", "AssertionError: 1 !== 2"), ran("npm run build"), pass)).toEqual([]);
  });

  test("leaves out what was tried in vain", () => {
    expect(learned(fail, ran("npm install"), fail, failed("npm run gen", "Error: no"), generate, pass)).toEqual([
      "npx prisma generate",
    ]);
  });

  test.each([
    ["an edit", edited("src/a.ts")],
    ["a redirect", ran("echo x > src/a.ts")],
    ["git", ran("git checkout src/a.ts")],
    ["a formatter", ran("npx prettier --write .")],
    ["a subagent", { type: "result", tool: "spawn", outcome: "success", spawned: { type: "default" } }],
  ])("is not learned when %s may have changed the source", (_, change) => {
    expect(learned(fail, change, generate, pass)).toEqual([]);
  });

  test.each([
    "npx prisma migrate reset",
    "npm run db:drop && npm run db:migrate",
    "docker compose down -v && docker compose up -d",
    "npx prisma db push --accept-data-loss",
    "rm -rf ~/.cache && npm install",
    "rm -rf .git/hooks",
    "git clean -fdx && npm install",
    "pkill node; npm install",
    "chmod -R 000 ~",
    `NPM_TOKEN=${"a1".repeat(10)} npm install`,
    `npm install ${"package ".repeat(80)}`,
  ])("is never `%s`", (action) => expect(learned(fail, ran(action), pass)).toEqual([]));

  test.each([
    "npm test",
    "npm test -- a.test.ts",
    "npm test -- -u",
    "npm test -- --passWithNoTests",
    "DEBUG=1 npm test",
    "SKIP_DB=1 npm test",
    "timeout 600 npm test",
    "cd web && npm test",
    "npm run test:unit",
    "npx prisma generate && npm test | tail",
    "npx prisma generate && npm run lint",
    "git status && sleep 5 && npm test",
  ])("is not shown by `%s`", (second) => expect(learned(fail, ran(second))).toEqual([]));

  test("is not learned from a check that was switched off", () => {
    expect(learned(failed("go test -race ./...", "panic: race"), ran("go mod tidy"), ran("go test ./..."))).toEqual([]);
  });

  test("is not shown by the build alone when the tests failed", () => {
    expect(learned(failed("npm run build && npm test", NO_CLIENT), generate, ran("npm run build"))).toEqual([]);
  });

  test("is not learned hours later", () => {
    expect(learned(fail, generate, { ...pass, at: 7_200_000 })).toEqual([]);
  });

  test("has the same key wherever the error shows up", () => {
    const keyFor = (file: string) =>
      observe(history(failed("go test ./...", `${file}:9: cannot sign this commit`), ran("A=1 go test ./...")), 0)[0]
        .key;
    expect(keyFor("a_test.go")).toBe(keyFor("b_test.go"));
  });
});

describe("a pattern", () => {
  const rounds = (count: number, command: string, file = (round: number) => `api/v${round}.proto`) =>
    Array.from({ length: count }, (_, round) => [
      edited(file(round)),
      ran(command.replace("FILE", file(round))),
    ]).flat();

  test("is a chore that followed three edits, and is reported once", () => {
    expect(learned(rounds(2, "make proto"))).toEqual([]);
    expect(observe(history(rounds(7, "make proto")), 0)).toMatchObject([
      { origin: "pattern", trigger: { edited: "api/*.proto" }, command: "make proto", at: 5000 },
    ]);
  });

  test("leaves the edited files open", () => {
    expect(observe(history(rounds(3, "gofmt -w FILE", (round) => `p${round}/a.go`)), 0)).toMatchObject([
      { trigger: { edited: "**/*.go" }, command: "gofmt -w <edited files>" },
    ]);
  });

  test("needs a new edit each time", () => {
    expect(learned(edited("a.proto"), generate, generate, generate)).toEqual([]);
  });

  test.each([
    "git commit --amend --no-edit && git push --force-with-lease",
    "gh pr view",
    "cat FILE",
    "npm test",
    "go build ./...",
    "npm run lint",
    "npm run dev",
    "npm run deploy",
    "npm run db:reset",
    "node FILE",
    "bash -c 'make proto; docker volume prune'",
    "bun run src/cli.ts",
    "./app sync",
    "chmod +x FILE",
    "curl localhost:3000/generate",
  ])("is never `%s`", (command) => expect(learned(rounds(4, command))).toEqual([]));
});

describe("a hint", () => {
  const fix = { id: "f", trigger: { error: NO_CLIENT }, command: "npx prisma generate" };
  const form = { id: "e", trigger: { error: NO_CLIENT }, command: "CI=1 npm test" };
  const pattern = { id: "p", trigger: { edited: "db/*.prisma" }, command: "npx prisma generate" };
  const judged = (hint, ...entries) => judgeHints(history(...entries), 0, [hint]).map(({ worked }) => worked);

  test("has worked or failed only when the error came back and the fix was applied", () => {
    expect(judged(fix, fail, generate, pass)).toEqual([true]);
    expect(judged(fix, fail, ran("npx prisma generate && npm test"))).toEqual([true]);
    expect(judged(fix, fail, generate, fail)).toEqual([false]);
    expect(judged(fix, fail, pass)).toEqual([]);
    expect(judged(fix, generate, pass)).toEqual([]);
    expect(judged(fix, fail, generate)).toEqual([]);
    expect(judged(fix, fail, generate, edited("a.ts"), pass)).toEqual([]);
    expect(judged(fix, fail, generate, failed("npm test", "AssertionError: 1 !== 2"), pass)).toEqual([]);
  });

  test("that is a form of the run holds for other files too", () => {
    expect(judged(form, fail, ran("CI=1 npm test -- a.test.ts"))).toEqual([true]);
    expect(judged(form, fail, failed("CI=1 npm test", NO_CLIENT))).toEqual([false]);
    expect(judged(form, fail, ran("CI=1 npm test | tail"), pass)).toEqual([]);
  });

  test("is applied only in its own folder and with its own task", () => {
    const inWeb = { ...fix, command: "cd web && npm run test:unit" };
    expect(judged(inWeb, fail, ran("npm run test:unit", "", "success", `${ROOT}/web`))).toEqual([true]);
    expect(judged(inWeb, fail, ran("npm run test:unit"))).toEqual([]);
    expect(judged(inWeb, fail, failed("cd web && npm test", NO_CLIENT))).toEqual([]);
  });

  test("about an edit counts when its command follows", () => {
    expect(judged(pattern, edited("db/a.prisma"), generate)).toEqual([true]);
    expect(judged(pattern, edited("db/a.prisma"), failed("npx prisma generate", "Error: no"))).toEqual([false]);
    expect(judged(pattern, edited("db/a.prisma"), pass)).toEqual([]);
    expect(judged(pattern, edited("a.ts"), generate)).toEqual([]);
  });

  test("counts once in a turn", () => {
    const round = [fail, generate, pass];
    expect(judged(fix, round, round, prompted(), round)).toEqual([true, true]);
  });

  test("however a session is cut into saves, each lesson and application is found exactly once", () => {
    const entry = fc.constantFrom(
      fail,
      pass,
      generate,
      edited("db/a.prisma"),
      prompted(),
      ran("ls"),
      ran("CI=1 npm test"),
    );
    const findings = (entries, from) => [...observe(entries, from), ...judgeHints(entries, from, [fix, form, pattern])];
    const sorted = (found) => found.map((each) => JSON.stringify(each)).sort();
    fc.assert(
      fc.property(fc.array(entry, { minLength: 8, maxLength: 30 }), fc.integer({ min: 1, max: 6 }), (entries, size) => {
        const all = history(entries);
        const starts = [...all.keys()].filter((index) => index % size === 0);
        const saved = starts.flatMap((from) =>
          mayTeach(all.slice(from, from + size)) ? findings(all.slice(0, from + size), from) : [],
        );
        expect(sorted(saved)).toEqual(sorted(findings(all, 0)));
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

test("an ordinary turn gives a save no reason to read the history", () => {
  expect(mayTeach(history(prompted(), ran("rg x"), edited("a.ts"), pass, ran("git commit -am x")))).toBe(false);
});

test("errors are the same when their cause is", () => {
  expect(sameError("a_test.go: cannot sign this commit", "b_test.go: cannot sign this commit")).toBe(true);
  expect(sameError("Error: Cannot find module 'zod'", "web:test: Error: Cannot find module 'zod'")).toBe(true);
  expect(sameError("Error: Cannot find module 'zod'", "Error: Cannot find module 'zod-form'")).toBe(false);
  expect(sameError("Error", "Error: out of memory")).toBe(false);
  expect(sameError("", "")).toBe(false);
});
