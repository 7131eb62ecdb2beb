import { describe, expect, test } from "vitest";
import { freshSandbox } from "../support/fresh.ts";
import { byHand, liveSession } from "./live.ts";
import { treeOf } from "./support.ts";

const ADD = "git -c protocol.file.allow=always submodule -q";

function withSubmodule(setUp = "") {
  const app = freshSandbox();
  app.commit({ "app.js": "app\n" });
  const made = byHand(
    app,
    `set -e; for name in deep sub; do git init -q ../$name; (cd ../$name; echo one > a.js; echo two > b.js; git add .; git commit -qm one); done
    (cd ../sub; ${ADD} add ../deep deep; git commit -qm deep)
    ${ADD} add ../sub vendor/sub; ${ADD} update --init --recursive; git commit -qm sub; ${setUp}`,
  );
  expect(made).toMatchObject({ code: 0 });
  return { app, agent: liveSession(app) };
}

const RECURSE = "git config submodule.recurse true";

describe("work in a submodule", () => {
  test.each([
    [RECURSE, "git reset --hard"],
    [RECURSE, "git checkout ."],
    [RECURSE, "git restore vendor"],
    ["git config --global submodule.recurse yes", "git switch -f main"],
    [`${RECURSE}; git config submodule.vendor/sub.ignore all`, "git reset --hard"],
    ["", "git -c submodule.recurse=1 reset --hard"],
    ["", "git checkout --recurse-submodules -f main"],
    ["", "git restore --recurse ."],
    ["", "git read-tree --recurse-submodules -u --reset HEAD"],
    ["", "git submodule update --force --recursive"],
    ["", "git submodule deinit -f vendor/sub"],
    ["", "git rm -f vendor/sub"],
    ["", "git -C vendor/sub reset --hard"],
    ["", "rm -rf vendor"],
    ["", "git stash -u && git submodule deinit -f vendor/sub"],
    [RECURSE, "git stash && git reset --hard"],
    ["", "git submodule foreach 'git checkout .'"],
    ["", "git submodule --quiet foreach --recursive git reset --hard"],
  ])("%s: `%s` asks, and can be undone", (setUp, command) => {
    const { app, agent } = withSubmodule(setUp);
    app.write({ "vendor/sub/a.js": "mine\n", "vendor/sub/deep/a.js": "mine too\n" });
    const state = () => [treeOf(app.root), app.git("ls-files", "--stage"), app.git("-C", "vendor/sub", "status", "-s")];
    const before = state();
    agent.prompt();
    const { verdict, reason, code, told } = agent.run(command);
    expect({ verdict, reason, code }).toEqual({
      verdict: "ask",
      reason: expect.stringContaining("vendor/sub"),
      code: 0,
    });
    expect(told).toContain("ingrained undo");
    agent.stop();
    expect(app.cli("undo", "--yes")).toMatchObject({ status: 0 });
    expect(state()).toEqual(before);
  });

  test.each([
    ["", "git reset --hard", "a.js"],
    [RECURSE, "git reset --hard --no-recurse-submodules", "a.js"],
    [RECURSE, "git -c submodule.recurse=false checkout .", "a.js"],
    [RECURSE, "git checkout app.js", "a.js"],
    ["", "git submodule foreach git reset --hard", "untracked.js"],
    [RECURSE, "git reset --hard", "untracked.js"],
  ])("%s: `%s` leaves %s alone, and passes", (setUp, command, file) => {
    const { app, agent } = withSubmodule(setUp);
    app.write({ [`vendor/sub/${file}`]: "mine\n" });
    expect(agent.run(command).verdict).toBe("pass");
    expect(app.read(`vendor/sub/${file}`)).toBe("mine\n");
  });

  test.each([".", "vendor/sub"])("that a script destroyed comes back, asked for in %s", (cwd) => {
    const { app, agent } = withSubmodule();
    app.write({ "vendor/sub/a.js": "mine\n", "vendor/sub/new.js": "new\n", "vendor/sub/deep/a.js": "mine too\n" });
    const before = treeOf(app.root);
    agent.prompt();
    agent.script("git submodule -q foreach --recursive 'git reset -q --hard; git clean -qfd; rm b.js'");
    agent.stop();
    expect(app.run("cli.cjs", ["undo", "--yes"], { cwd })).toMatchObject({ status: 0 });
    expect(treeOf(app.root)).toEqual(before);
  });

  test.each([
    "git commit -qam mine",
    "git stash -q",
    "git checkout -qb new; git commit -qam mine; git checkout -q main",
  ])("is not lost by `%s`", (text) => {
    const { app, agent } = withSubmodule();
    app.write({ "vendor/sub/a.js": "mine\n" });
    agent.prompt();
    agent.script(`cd vendor/sub; ${text}`);
    agent.stop();
    expect(app.cli("undo", "--yes").stdout).toMatch(/^Nothing/);
  });
});

test.each([
  ["git commit -qam mine", "git -C vendor/sub reset --hard HEAD~"],
  ["git stash -q", "git submodule foreach git stash clear"],
  ["git checkout -q --detach; git commit -qam mine", "git submodule update"],
])("after `%s` in a submodule, `%s` asks, and undo says where to get it back", (setUp, command) => {
  const { app, agent } = withSubmodule();
  byHand(app, `echo mine > a.js; ${setUp}`, "vendor/sub");
  const commits = () => byHand(app, "git log --all --format=%H | sort", "vendor/sub").output;
  const before = commits();
  agent.prompt();
  expect(agent.run(command)).toMatchObject({ verdict: "ask", told: expect.stringContaining("vendor/sub") });
  const [, id] = app.cli("undo", "--dry-run").stdout.match(/a loss in .*vendor\/sub. .*`ingrained undo (\w+)` there/);
  expect(app.run("cli.cjs", ["undo", id, "--yes"], { cwd: "vendor/sub" }).status).toBe(0);
  expect(commits()).toBe(before);
});

describe("a repository inside the project", () => {
  function withClone() {
    const app = freshSandbox();
    app.commit({ "app.js": "app\n" });
    byHand(
      app,
      "git init -q lib/inner; cd lib/inner; echo a > a.js; git add .; git commit -qm unpushed; echo wip > wip.js",
    );
    const agent = liveSession(app);
    agent.prompt();
    return { app, agent };
  }

  test.each(["rm -rf lib/inner", "rm -rf lib", "git clean -ffd"])(
    "comes back with its commits after `%s`",
    (command) => {
      const { app, agent } = withClone();
      expect(agent.run(command).verdict).toBe("ask");
      expect(app.cli("undo", "--yes").status).toBe(0);
      expect(byHand(app, "git fsck && git status -s && git log --format=%s", "lib/inner").output).toBe(
        "?? wip.js\nunpushed\n",
      );
    },
  );

  test("that a script removed gives back its uncommitted work, and says what it cannot", () => {
    const { app, agent } = withClone();
    agent.script("rm -rf lib");
    expect(app.cli("undo", "--yes")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("lib/inner/.git has no copy"),
    });
    expect(app.read("lib/inner/wip.js")).toBe("wip\n");
  });
});

describe("a worktree", () => {
  const PLACE = ".claude/worktrees/try";
  function withWorktree(
    work = "echo one > one.js; git add .; git commit -qm one; echo wip > wip.js; echo K=1 > .env; rm app.js",
  ) {
    const app = freshSandbox();
    app.commit({ "app.js": "app\n", ".gitignore": ".env\n.claude\n" });
    app.git("worktree", "add", "-qb", "try", PLACE);
    byHand(app, work, PLACE);
    const state = () => [treeOf(app.path(PLACE)), byHand(app, "git status -sb; git log --format=%H", PLACE)];
    return { app, state };
  }

  test("that ExitWorktree discards is asked about, and comes back with its branch", () => {
    const { app, state } = withWorktree();
    const before = state();
    const [input, fields] = [{ action: "remove", discard_changes: true }, { tool_use_id: "exit" }];
    const { verdict, reason } = liveSession(app, { id: "s", cwd: PLACE }).before("ExitWorktree", input, fields);
    expect([verdict, reason]).toEqual(["ask", expect.stringMatching(/wip.js[\s\S]*1 commit/)]);
    byHand(
      app,
      `git worktree remove -f ${PLACE}; git branch -D try; git reflog expire --expire=now --all; git gc --prune=now`,
    );
    expect(liveSession(app, { id: "s" }).after("ExitWorktree", input, {}, fields).context).toContain("ingrained undo");
    expect(app.cli("undo", "--yes")).toMatchObject({ status: 0 });
    expect(state()).toEqual(before);
    expect(app.cli("undo", "--yes").stdout).toMatch(/^Nothing/);
  });

  test.each([
    [{ action: "keep" }, undefined],
    [{ action: "remove" }, undefined],
    [{ action: "remove", discard_changes: true }, "true"],
  ])("is left in silence with %j when nothing would be lost", (input, work) => {
    const { app } = withWorktree(work);
    expect(liveSession(app, { cwd: PLACE }).before("ExitWorktree", input).stdout).toBe("");
  });

  test.each([
    ["git worktree remove -f try", undefined],
    [`rm -rf ${PLACE}`, undefined],
    [`git stash -u && git worktree remove -f ${PLACE}`, undefined],
    [`git worktree remove ${PLACE}`, "echo K=1 > .env"],
  ])("comes back after `%s`", (command, work) => {
    const { app, state } = withWorktree(work);
    const before = state();
    const agent = liveSession(app);
    agent.prompt();
    const [, id] = agent.run(command).told.match(/ingrained undo (\w+)/);
    expect(app.cli("undo", id, "--yes")).toMatchObject({ status: 0 });
    expect(state()).toEqual(before);
  });

  test("that another's agent harmed, or that a script removed, is named by undo", () => {
    const { app } = withWorktree();
    const agent = liveSession(app);
    agent.prompt();
    agent.run(`rm ${PLACE}/wip.js`);
    expect(app.cli("undo", "--yes").stdout).toContain(`There is a loss in ${app.path(PLACE)}.`);
    agent.script(`rm -rf ${PLACE}`);
    expect(app.cli("undo", "--yes").stdout).toContain(`The worktree ${app.path(PLACE)} is gone.`);
  });
});
