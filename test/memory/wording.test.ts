import { expect, test } from "vitest";
import { referencesIn } from "../../src/features/memory/missing.ts";
import { isFarewell } from "../../src/features/memory/sessions/farewell.ts";
import { readClosing } from "../../src/features/memory/sessions/summary.ts";
import { claimsIn, contradicts, covers, isSameClaim, readClaim } from "../../src/text/claims.ts";

test.each([
  "done",
  "Done.",
  "wrap up",
  "OK, let's wrap it up!",
  "end session",
  "we're done for today, thanks",
  "that's all for today",
  "끝",
  "종료",
  "마무리",
  "오늘은 여기서 마무리하자",
  "끝".normalize("NFD"),
])("%s ends the session", (prompt) => expect(isFarewell(prompt)).toBe(true));

test.each([
  "is it done?",
  "done?",
  "not done",
  "done, now fix the tests",
  "wrap up the handler in a try",
  "end session on logout",
  "that's it",
  "끝났어?",
  "서버 종료",
])("%s does not end the session", (prompt) => expect(isFarewell(prompt)).toBe(false));

test.each([
  ["The API listens on port 3000", "The API listens on port 4000"],
  ["Use npm for installs", "Use pnpm for installs"],
  ["Use npm for installs", "Use pnpm instead of npm for installs"],
  ["Use pnpm, not npm", "Use npm, not pnpm"],
  ["The tests need Docker", "The tests don't need Docker"],
  ["The tests need Docker", "The tests no longer need Docker"],
  ["Always squash commits", "Never squash commits"],
  ["Routes live in src/routes.ts", "Routes live in src/http/routes.ts"],
  ["Caching is enabled in staging", "Caching is disabled in staging"],
])("%s is contradicted by: %s", (a, b) => {
  expect([contradicts(readClaim(a), readClaim(b)), contradicts(readClaim(b), readClaim(a))]).toEqual([true, true]);
});

test.each([
  ["Migration 12 is irreversible", "Migration 13 is irreversible"],
  ["The API listens on port 3000", "The admin listens on port 4000"],
  ["Service A uses port 3000", "Service B uses port 4000"],
  ["The build is slow", "The build is flaky"],
  ["Use pnpm", "Use pnpm, not npm"],
  ["Never use npm", "Never use yarn"],
  ["Never use npm", "Use pnpm, not npm"],
  ["Caching is enabled in staging", "Caching is disabled in production"],
])("%s can stand beside: %s", (a, b) => {
  expect([contradicts(readClaim(a), readClaim(b)), contradicts(readClaim(b), readClaim(a))]).toEqual([false, false]);
});

test.each([
  ["Tests need Docker running", "the tests need `docker` running.", true],
  ["Billing depends on auth", "Auth depends on billing", false],
  ["Use C++ for the codec", "Use C for the codec", false],
  ["Deploy to staging from main", "Deploy from staging to main", false],
  ["Service A is retired", "The service is retired", false],
  ["The cache was enabled", "The cache must be enabled", false],
])("is %s the same as %s? %s", (a, b, same) => {
  expect(isSameClaim(readClaim(a), readClaim(b))).toBe(same);
});

test("an instruction file covers what it says, and not the opposite", () => {
  const said = claimsIn("# Rules\n- **Always** use pnpm\n  for installs. Never commit generated files.\n");
  const isSaid = (text: string) => said.some((claim) => covers(claim, readClaim(text)));
  expect(
    ["Use pnpm for installs", "Don't commit generated files", "Commit generated files", "Use pnpm for scripts"].map(
      isSaid,
    ),
  ).toEqual([true, true, false, false]);
});

test.each([
  ["Routes are in src/routes.ts:40, see [notes](auth.md).", ["auth.md", "src/routes.ts"], []],
  ["Run `node scripts/seed.mjs` then `pnpm run db:migrate`", ["scripts/seed.mjs"], ["db:migrate"]],
  ["Specs are in `docs/API notes/v2.md`", ["docs/API notes/v2.md"], []],
  ["We use Node.js/Next.js, CI/CD and `res.json`; see https://example.com/a.html, example.com/b.html", [], []],
  ["`src/**/*.ts`, `~/.zshrc`, `/etc/app.conf`, `../x/y.ts`, `@scope/pkg/a.js` and `npm run <name>`", [], []],
  ["`src/old.ts` was removed", [], []],
])("%s names its files and scripts", (text, files, scripts) => {
  const found = referencesIn(text);
  expect([[...new Set(found.files)], found.scripts]).toEqual([files, scripts]);
});

test("open items and decisions are read from the agent's last message, but not from its code", () => {
  const message =
    "Added retries. We decided to cap them at 3.\n```\nTODO: in code\n```\n- [x] docs\n- [ ] changelog\n\nThe e2e suite still fails on CI.\n### Remaining\n1. Backoff\n\nFollow-ups: none";
  expect(readClosing(message)).toMatchObject({
    decisions: ["We decided to cap them at 3."],
    open: ["changelog", "Backoff", "The e2e suite still fails on CI."],
  });
});
