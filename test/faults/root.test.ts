import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, linkSync, lstatSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { runningUnder } from "../support/altered.ts";
import { freshSandbox } from "../support/fresh.ts";
import { DIST, REPO, type Sandbox } from "../support/sandbox.ts";
import { playSession } from "../support/session.ts";
import { namesIn, quietProject } from "./support.ts";

const AS_USER = ["--reuid=1000", "--regid=1000", "--clear-groups"];

beforeEach(({ skip }) => skip(spawnSync("setpriv", [...AS_USER, "true"]).status !== 0, "needs root and setpriv"));

/** One project and home folder of an ordinary user, as they and as root see it. */
function shared(options = {}) {
  const root = quietProject(options);
  root.git("config", "--global", "safe.directory", "*");
  // The checkout may lie where that user cannot look.
  for (const name of ["dist", "templates"]) cpSync(join(REPO, name), join(root.base, name), { recursive: true });
  execFileSync("chown", ["-R", "1000:1000", root.base]);
  const { run } = runningUnder(root, { wrapper: () => ["setpriv", ...AS_USER], env: { TMPDIR: root.base } });
  const user: Sandbox = {
    ...root,
    run: (program, ...rest) => run(relative(DIST, join(root.base, "dist", program)), ...rest),
    cli: (...args) => user.run("cli.cjs", args),
  };
  return { root, user };
}

const rootsIn = (folder: string) => ["", ...namesIn(folder)].filter((name) => !lstatSync(join(folder, name)).uid);

test.each([true, false])("all that root writes stays the owner's, in git: %s", (git) => {
  const { root, user } = shared({ git });
  const session = playSession(root);
  session.start();
  session.prompt("Never run `make deploy`.");
  session.attempt("make deploy");
  root.json("remember", "--scope", "user", "I work in UTC");
  root.json("remember", "--scope", "project", "Money is in cents");
  root.json("rules", "add", "no-push-to-main");
  root.json("report");
  session.stop();
  root.write({ "~/.ingrained/config.yaml": "", "notes.md": "Notes\n" });
  session.attempt("rm notes.md");
  const env = { INGRAINED_CAUSE: JSON.stringify({ trigger: "stop", subject: "", paths: [] }) };
  root.run("background.cjs", [], { env });
  session.attempt("ls");

  expect(namesIn(root.personal).join()).toContain(git ? "checkpoints/scans/main/" : "checkpoints/contents/");
  expect([root.personal, root.path("~/.ingrained"), root.path(".ingrained")].flatMap(rootsIn)).toEqual([]);
  expect(playSession(user).start().context).toContain("I work in UTC");
  expect(playSession(user).attempt("make deploy").verdict).toBe("deny");
});

test("root gives away nothing that a link in the state leads to", () => {
  const { root, user } = shared();
  user.cli("learn", "Never run yarn");
  root.write({ "~/roots/a": "a", "~/roots/b": "b" });
  symlinkSync(root.path("~/roots"), join(root.personal, "folder"));
  symlinkSync(root.path("~/roots/a"), join(root.personal, "file"));
  linkSync(root.path("~/roots/b"), join(root.personal, "second-name"));
  root.json("learn", "Never run bun");
  expect(rootsIn(root.path("~/roots"))).toEqual(["", "a", "b"]);
});

test.each(["", "instinct-store.jsonl", "sessions", "approvals"])(
  "when root holds `%s` of the state, the user is told once, and the command in the message mends it",
  (name) => {
    const { root, user } = shared();
    user.cli("learn", "Never run yarn");
    playSession(user).attempt("yarn");
    execFileSync("chown", ["-R", "0:0", join(root.personal, name)]);
    const session = playSession(user);
    const replies = [session.start(), session.attempt("yarn"), session.attempt("rm -rf ~"), session.stop()];
    const commands = replies.flatMap(({ notice }) => notice.match(/(?<=belongs to root\. Run: sudo ).*/g) ?? []);
    expect(commands).toHaveLength(1);
    expect(replies[2].verdict).toBe("deny");
    execFileSync("sh", ["-c", commands[0]]);
    expect(playSession(user).attempt("yarn")).toMatchObject({ verdict: "deny", notice: "" });
  },
);

test("state that takes no mark is named in each session, by whichever hook comes first", () => {
  const { root, user } = shared();
  user.cli("learn", "Never run yarn");
  chmodSync(root.personal, 0);
  for (const session of [playSession(user), playSession(user, { host: "codex" })])
    expect([session.attempt("ls").notice, session.attempt("ls").notice]).toEqual([
      expect.stringContaining("Run: chmod -R u+rwX"),
      "",
    ]);
});

test("root is told when git refuses the user's repository", () => {
  const { root } = shared();
  root.git("config", "--global", "--unset", "safe.directory");
  expect(playSession(root).start().notice).toMatch(/no checkpoint is taken.*safe\.directory/);
});

test("a stranger's folder that can be entered but not listed does not pass for an empty one", () => {
  const { root, user } = shared({ git: false });
  root.write({ ".ingrained/local/config.yaml": "guard: { enabled: false }\n" });
  execFileSync("chown", ["-R", "1000:1000", root.root]);
  chmodSync(root.personal, 0o300);
  expect(playSession(user).attempt("rm -rf ~").verdict).toBe("deny");
});

test("what root restores is the owner's, and state that is closed to its owner is named by hooks and by doctor", () => {
  const { root, user } = shared({ checkpoints: true });
  root.write({ "drafts/a.md": "a\n" });
  const session = playSession(root);
  session.attempt("rm -r drafts", { tool_use_id: "rm" });
  execFileSync("rm", ["-r", root.path("drafts")]);
  session.ran("rm -r drafts", { callId: "rm" });
  root.cli("undo", "--yes");
  expect([root.exists("drafts/a.md"), rootsIn(root.path("drafts"))]).toEqual([true, []]);

  execFileSync("chown", ["-R", "0:0", root.personal]);
  const input = JSON.stringify({ session_id: "s", cwd: root.root, hook_event_name: "SessionStart", source: "startup" });
  expect(user.run("hooks/session-start.cjs", ["--host", "codex", "--if-enabled"], { input }).stdout).toContain(
    "sudo chown",
  );
  expect(user.cli("doctor").stdout).toContain("sudo chown");
});

test("the command that lets git accept a repository works for a folder with a quote in its name", () => {
  const app = freshSandbox({ name: "it's mine" });
  execFileSync("chown", ["-R", "1000:1000", app.root]);
  const [command] = playSession(app)
    .start()
    .notice.match(/git config --global --add .*/);
  execFileSync("sh", ["-c", command], { cwd: app.base, env: app.env });
  expect(playSession(app).start().notice).toBe("");
  expect(app.git("config", "--global", "safe.directory").trim()).toBe(app.root);
});
