import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { runningUnder } from "../support/altered.ts";
import { playSession } from "../support/session.ts";
import { quietProject } from "./support.ts";

beforeEach(({ skip }) => skip(spawnSync("prlimit", ["--version"]).status !== 0, "needs prlimit, to cap a hook's time"));

/** A program that takes more of the processor's time is killed, which fails the test. */
const within = (seconds: number, app = quietProject()) =>
  runningUnder(app, { wrapper: () => ["prlimit", `--cpu=${seconds}`] });
const many = (count: number, text: (at: number) => string) => Array.from({ length: count }, (_, at) => text(at));
const files = (count: number, name: (at: number) => string, text: (at: number) => string) =>
  Object.fromEntries(many(count, name).map((file, at) => [file, text(at)]));
const ruleFile = (at: number) => `.ingrained/rules/r${at}.yaml`;
const rule = (at: number, when: string) => `id: r${at}\npriority: MUST\ntext: No.\ncheck: { when: ${when} }\n`;

const SLOW_GLOB = `${"*a".repeat(14)}*b`;
const BAIT = "a".repeat(60);

test.each([
  ["500,000 arguments", `rm ${"ab ".repeat(500_000)}`, "limit of 100,000"],
  ["braces", `rm ${"{a,b}".repeat(40)}`, "limit of"],
  ["a variable that doubles", `a=x; ${'a="$a $a"; '.repeat(40)} rm $a`, /limit of|16 MB/],
])("a command with %s is refused in time, with the cause", (_, command, cause) => {
  expect(playSession(within(6)).attempt(command)).toMatchObject({
    verdict: "deny",
    reason: expect.stringMatching(cause),
  });
});

test("a path of three million folders is judged or refused in time, as the machine's speed allows", () => {
  const { verdict, reason } = playSession(within(6)).attempt(`rm ${"a/".repeat(3_000_000)} -rf ~`);
  expect([verdict, reason]).toEqual(["deny", expect.stringMatching(/limit of 3 s|home/)]);
});

test("a long command inside the limits is judged", () => {
  const app = within(6);
  app.write({ "src/app.ts": "changed\n" });
  const { reason } = playSession(app).attempt(`rm ${many(5000, (at) => `f${at}`).join(" ")} src/app.ts`);
  expect(reason).toContain("src/app.ts");
});

test("loops inside loops are still followed", () => {
  const loops = "for i in {1..99}; do for j in {1..99}; do echo a b c d e f g h i j k; done; done";
  expect(playSession(within(6)).attempt(loops).verdict).toBe("pass");
});

test("a patch of 500,000 files is refused in time", () => {
  const command = `*** Begin Patch\n${many(500_000, (at) => `*** Add File: f${at}\n+x\n`).join("")}*** End Patch`;
  expect(playSession(within(8), { host: "codex" }).before("apply_patch", { command }).reason).toContain("limit of 3 s");
});

const keys = (count: number) => many(count, (at) => `k${at}: 1`).join("\n");
const MERGES = `a0: &a0 {x: 1}\n${many(40, (at) => `a${at + 1}: &a${at + 1} {<<: [*a${at}, *a${at}]}`).join("\n")}`;

test.each([
  ["a large file", { [ruleFile(0)]: keys(70_000) }, "limit of 256 KB"],
  ["a large config", { ".ingrained/config.yaml": keys(70_000) }, "limit of 256 KB"],
  ["many files", files(200, ruleFile, () => keys(20_000)), "more files have problems"],
  ["aliases", { ".ingrained/config.yaml": MERGES }, "config.yaml"],
  ["deep nesting", { [ruleFile(0)]: "[".repeat(200_000) }, "r0.yaml"],
  ["many programs", { [ruleFile(0)]: rule(0, `{ program: [${many(9000, (at) => `p${at}`)}] }`) }, "limit of 8 MB"],
])("team files with %s are named, cost their time once, and leave the guard on", (_, written, cause) => {
  const app = quietProject();
  app.write(written);
  expect(playSession(within(7, app)).attempt("rm -rf ~")).toMatchObject({
    verdict: "deny",
    notice: expect.stringContaining(cause),
  });
  expect(playSession(within(1, app)).attempt("ls").stdout).toBe("");
});

test("the team's slow patterns cost neither much time nor the user's own rule, and are named", () => {
  const app = within(4);
  app.write(files(40, ruleFile, (at) => rule(at, `{ paths: "${SLOW_GLOB}" }`)));
  app.json("learn", "Never edit package-lock.json");
  expect(playSession(app).attempt(`touch ${BAIT}; echo > package-lock.json`)).toMatchObject({
    reason: expect.stringContaining("Never edit package-lock.json"),
    notice: expect.stringContaining("took too long"),
  });
});

test.each([[[SLOW_GLOB]], [["a*", `**/${SLOW_GLOB}`]]])("the wiki globs %j do not hold up a turn's end", (guides) => {
  const app = quietProject();
  app.write({ ".ingrained/config.yaml": JSON.stringify({ wiki: { enabled: true, guides } }), [`b/${BAIT}`]: "" });
  const session = playSession(within(5, app));
  session.prompt("Go.");
  session.wrote(BAIT);
  expect(session.stop().notice).toContain("the wiki takes too long to check");
  expect(playSession(within(1, app), { id: session.id }).stop().notice).toBe("");
});

test("slow signals, a circle of skill folders and a huge memory leave a session usable", () => {
  const app = within(6);
  app.write({
    ".ingrained/signals.yaml": `signals:\n${'- { skill: council, prompt: "(a+)+b" }\n'.repeat(500)}`,
    ".ingrained/MEMORY.md": many(200_000, (at) => `- See \`src/f${at}.ts\``).join("\n"),
  });
  mkdirSync(app.path(".claude/skills"), { recursive: true });
  for (const name of many(150, (at) => `.claude/skills/link${at}`)) symlinkSync(".", app.path(name));
  const session = playSession(app);
  expect(session.start().notice).toContain("MEMORY.md");
  expect(session.prompt(`Never run yarn. Then look at ${BAIT}`).notice).toContain("learned");
});

test("a prompt of megabytes of the host's tags is read in time", () => {
  expect(playSession(within(5)).prompt("<skill>a</skill>".repeat(400_000)).stdout).toBe("");
});
