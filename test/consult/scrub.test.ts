import fc from "fast-check";
import { expect, test } from "vitest";
import { createScrubber } from "../../src/features/consult/scrub.ts";
import { freshSandbox } from "../support/fresh.ts";

const scrubber = (names = ["acme-pay", "Zoë"]) =>
  createScrubber({ names, folders: ["/data/my work/shop"], exists: (path) => ["src", "/etc"].includes(path) });

test.each([
  ["Acme Pay, acme_pay and ACME-PAY's getAcmePayClient", "[NAME_1], [NAME_1] and [NAME_1]'s get[NAME_1]Client"],
  ["Zoe\u0308 said so", "[NAME_1] said so"],
  ["See src/billing/charge.ts:12, and src/billing.", "See [PATH_1]:12, and [PATH_2]."],
  ["at run (/data/my work/shop/lib/a.js:3:1)", "at run ([PATH_1]:3:1)"],
  ["in /Users/kim/x or ~/notes or ../up or file:///opt/a", "in [PATH_1] or [PATH_2] or [PATH_3] or [PATH_4]"],
  ['open "C:\\Program Files\\Shop\\a.exe" or D:\\x\\y', 'open "[PATH_1]" or [PATH_2]'],
  ["read @/etc/hosts and --config=/etc/shop.conf", "read @[PATH_1] and --config=[PATH_2]"],
  ["a new file, jobs/nightly.py, in src/app/(shop)/[id]/page.tsx", "a new file, [PATH_1], in [PATH_2]"],
  ["[lib/a.go](/home/kim/lib/a.go:8), .ci/run.sh and ../../up", "[[PATH_1]]([PATH_2]:8), [PATH_3] and [PATH_4]"],
  ["C:\\Users\\Jo Doe\\w\\a.cs or /Users/Jo Doe/My Old Work/a.ts", "[PATH_1] or [PATH_2]"],
  ["/etc/hosts and/or ~/notes. Then CI/CD", "[PATH_1] and/or [PATH_2]. Then CI/CD"],
  ["https://wiki.shop.internal/view?page=merger&v=2 or fd12:3456::7?", "https://[HOST_1] or [HOST_2]?"],
  ["mail kim@shop.example.com", "mail [EMAIL_1]"],
  ["https://ci.shop.internal:8443/job/1 and 10.0.3.7", "https://[HOST_1] and [HOST_2]"],
  ["db.corp.shop.com or ledger.svc.cluster.local.", "[HOST_1] or [HOST_2]."],
  [`postgres://app:${"hunter"}22@db.shop.com/x`, "postgres://app:[REDACTED]@db.shop.com/x"],
  [`use ${"ghp_"}${"a1".repeat(18)}`, "use [REDACTED]"],
])("%s is sent as %s", (text, sent) => {
  expect(scrubber().hide(text)).toBe(sent);
});

test.each([
  "Is read/write splitting or CI/CD on Node.js/Next.js better for GET /api/users/:id, 24/7?",
  "See https://example.com/docs/guide.html and package.json, with @types/node 10.2.1.",
  "Keep it in .env.local or settings.local.json, and call threading.local()?",
  "Use macmepayx and/or 1/2 of it.",
])("what the question needs is kept: %s", (text) => {
  expect(scrubber().hide(text)).toBe(text);
});

test("an answer gets its details back, and can be scrubbed again with the same markers", () => {
  const { hide, restore } = scrubber(["name", "acme"]);
  expect(hide("Move acme to src/a.ts")).toBe("Move [NAME_1] to [PATH_2]");
  expect(restore("Split [PATH_2] of [NAME_1], not [PATH_9]")).toBe("Split src/a.ts of acme, not [PATH_9]");
  expect(hide("Split [PATH_2] of [NAME_1] and Acme")).toBe("Split [PATH_2] of [NAME_1] and [NAME_1]");
});

test("a private name never gets out, and the text can be put together again", () => {
  const piece = fc.constantFrom(
    " acme-pay ",
    "/",
    "\\",
    "src",
    ".",
    "@",
    "a",
    " ",
    '"',
    "~",
    ":",
    "[",
    "(",
    "\n",
    ".local",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const { hide, restore } = scrubber();
      const sent = hide(pieces.join(""));
      expect(sent).not.toContain("acme");
      expect(restore(sent)).toBe(pieces.join(""));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a project is known by its folder, remote, manifests and private terms, and a dry run changes nothing", () => {
  const { git, write, json, exists } = freshSandbox({ name: "moonshot" });
  git("remote", "add", "origin", "git@git.initech.com:platform/tps-reports.git");
  write({
    "package.json": '{ "name": "@initrode/api" }',
    "go.mod": "module github.com/hooli/nucleus\n",
    ".ingrained/config.yaml": "consult: { private_terms: [Globex] }",
    "~/.codex/AGENTS.md": "Be brief.",
  });
  const question =
    "Moonshot, TPS reports, git.initech.com, Initech, Initrode, hooli, globex: is the API on github.com?";
  const { prompt, to } = json("consult", "--dry-run", question);
  expect(prompt.replace(/\[NAME_\d\]/g, "*")).toBe("Question:\n*, *, *, *, *, *, *: is the API on github.com?");
  expect(to[1].alsoSends).toEqual([expect.stringMatching(/AGENTS\.md$/)]);
  expect(exists(".git/ingrained")).toBe(false);
});
