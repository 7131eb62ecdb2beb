import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { explainAll } from "../../scripts/eval/corpus.ts";
import type { CommandExplanation } from "../../src/app/cli/explain.ts";
import { compileRule } from "../../src/checks/compile.ts";
import { matchesRule } from "../../src/checks/match.ts";
import type { SimpleCommand } from "../../src/model/command.ts";
import { analyse } from "../../src/shell/analyse.ts";
import { freshSandbox } from "../support/fresh.ts";

function hasFlag(line: string, anyFlag: string): boolean {
  const command = analyse(line, { cwd: "/app" }).commands[0] as SimpleCommand;
  return matchesRule(
    compileRule(
      { when: { program: command.program, anyFlag } },
      { id: "", source: "team", action: "deny", reason: "" },
    ),
    { kind: "command", command },
    { root: "/app", branch: () => "main", worktree: [], actor: "main" },
  );
}

test.each([
  "git push --no-verify origin HEAD",
  "git push --no-verif origin HEAD",
  "git push origin HEAD --no-veri",
  "git push --no-verbose origin HEAD",
  "git commit --allow-empty --no-veri -m x",
  "git commit --allow-empty -qnm'fix: it'",
  "git commit --allow-empty -qqqqqqn -m x",
  "git commit --allow-empty -mnote",
  "git commit --allow-empty -uno -m x",
  "git commit --allow-empty -m --no-verify",
  "git commit --allow-empty --mess -n",
  "git commit --allow-empty --message=--no-verify",
  "git commit --allow-empty -m x -- -n",
])("a rule against skipping hooks agrees with git on `%s`", (line) => {
  const sandbox = freshSandbox();
  sandbox.commit({ "-n": "a file" });
  sandbox.git("init", "-q", "--bare", sandbox.path("~/remote"));
  sandbox.git("remote", "add", "origin", sandbox.path("~/remote"));
  for (const hook of [".git/hooks/pre-commit", ".git/hooks/pre-push"]) {
    sandbox.write({ [hook]: "#!/bin/sh\ntouch hook-ran\n" });
    chmodSync(sandbox.path(hook), 0o755);
  }
  expect(spawnSync("sh", ["-c", line], { cwd: sandbox.root, env: sandbox.env }).status).toBe(0);
  expect(hasFlag(line, "--no-verify|-n")).toBe(!sandbox.exists("hook-ran"));
});

test.each(
  "add branch checkout cherry-pick clean clone commit fetch merge pull push rebase reset restore revert rm switch tag".split(
    " ",
  ),
)("no flag of `git %s` is taken to be short for another", (subcommand) => {
  const listed = freshSandbox().git(subcommand, "--git-completion-helper-all");
  const flags = [...new Set(listed.match(/--[\w-]+/g))];
  const confused = flags.flatMap((given) =>
    flags
      .filter((flag) => flag !== given && flag.startsWith(given) && hasFlag(`git ${subcommand} ${given}`, flag))
      .map((flag) => `${given} for ${flag}`),
  );
  expect(confused).toEqual([]);
});

test.each([
  ["git gc --pru=now", "--prune=now", true],
  ["git gc --prune=never", "--prune=now", false],
  ["git push -oci.skip", "-o=ci.skip", true],
  ["git push --force-with=main", "--force-with-lease", true],
  ["git -c a=b commit", "-c", true],
  ["git checkout -- a", "--", true],
  ["git diff --stat", "--stat-width", false],
  ["rm --rec a", "--recursive", true],
  ["cp --target=a b", "--target-directory", true],
  ["rm -rf a", "-rf", true],
  ["rm -- -f", "-f", false],
  ["sed -i.bak s/a/b/ c", "-i", true],
  ["grep --exclude=a b", "--exclude-dir", false],
  ["npm install --forc", "--force", true],
  ["npm install --save a", "--save-dev", false],
  ["npm test -- --watch", "--watch", true],
  ["pip install --pre a", "--prefix", false],
  ["kubectl delete pods --all", "--all-namespaces", false],
  ["kubectl delete pods --all=false", "--all", false],
  ["docker rm --vol a", "--volumes", false],
  ["terraform apply -auto-approve", "-a", false],
  ["terraform apply -auto-approve=true", "-auto-approve", true],
  ["az deployment create --Mode Complete", "--mode=complete", true],
  ["chmod +x a", "+x", true],
])("`%s` has %s: %s", (line, flag, expected) => {
  expect(hasFlag(line, flag)).toBe(expected);
});

test("the guard reads abbreviations too", () => {
  const sandbox = freshSandbox();
  sandbox.commit({ "a.txt": "a" });
  sandbox.write({ "a.txt": "changed", "notes/b.txt": "b" });
  const lines = ["git reset --h", "git clean --f -d", "rm --r notes", "git gc --pru=now"];
  const answers = explainAll<CommandExplanation>(sandbox, "command", lines);
  expect(answers.map(({ verdict }) => verdict)).toEqual(lines.map(() => "ask"));
});
