import { expect, test } from "vitest";
import { suggestionStats } from "../../../src/features/skills/outcomes.ts";
import { workspaceOf } from "../../skills/project.ts";
import { skill } from "../../skills/support.ts";
import { freshSandbox } from "../../support/fresh.ts";
import { HOSTS, hostCommand, install, runHost, shell, subagent, tool, write } from "./support/host.ts";

const FOLDERS = { claude: ".claude/skills", codex: ".agents/skills" };

test.each(HOSTS)("in %s a skill is suggested, accepted, composed and routed", async (host) => {
  const sandbox = freshSandbox();
  const other = FOLDERS[host === "claude" ? "codex" : "claude"];
  sandbox.write({
    "package.json": JSON.stringify({ scripts: { test: "node -e 0" } }),
    ...skill("sql-style", { paths: ["*.sql"], compose: ["naming"] }, { folder: FOLDERS[host] }),
    ...skill("naming", {}, { body: "- Tables are plural.", folder: other }),
    ...skill("night-shift", { triggers: ["night shift"] }, { folder: other }),
    ...skill("kubernetes-operations", { description: "Operating Kubernetes workloads." }, { folder: other }),
  });
  install(sandbox, host);
  const task = "See why kubectl shows the pod in CrashLoopBackOff.";
  const load =
    host === "claude" ? tool("Skill", { skill: "sql-style" }) : shell("cat .agents/skills/sql-style/SKILL.md");
  const run = await runHost(sandbox, host, {
    prompt: `This is the night shift. ${task}`,
    env: { INGRAINED_MODE: "normal" },
    steps: [
      write("a.sql", "select 1;\n"),
      shell("npm test"),
      load,
      write("b.sql", "select 2;\n"),
      subagent([], { task }),
    ],
  });

  const firstWith = (text) => run.requests.findIndex((request) => request.includes(text));
  expect(["Body of night-shift", "Ingrained suggests the skill", "Tables are plural"].map(firstWith)).toEqual([
    0, 2, 3,
  ]);
  expect(run.subagents[0].received).toContain("- kubernetes-operations: Operating");
  expect(suggestionStats(await workspaceOf(sandbox))).toMatchObject({ presented: 1, accepted: 1, used: 1 });
  expect(sandbox.lines("errors.jsonl")).toEqual([]);
});

test.each(HOSTS)("the skills of a plugin that %s installed are indexed", (host) => {
  const sandbox = freshSandbox();
  const marketplace = { name: "shop", owner: { name: "test" }, plugins: [{ name: "kit", source: "./kit" }] };
  sandbox.write({
    "~/shop/.claude-plugin/marketplace.json": JSON.stringify(marketplace),
    "~/shop/kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit", version: "1.0.0" }),
    ...skill("from-kit", {}, { folder: "~/shop/kit/skills" }),
  });
  hostCommand(sandbox, host, "plugin", "marketplace", "add", sandbox.path("~/shop"));
  hostCommand(sandbox, host, "plugin", host === "claude" ? "install" : "add", "kit@shop");
  expect(sandbox.json("skills", "list")[0]).toMatchObject({ name: "from-kit", tier: "plugin", hosts: [host] });
});
