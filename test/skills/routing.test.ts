import { expect, test } from "vitest";
import { tokensIn } from "../../src/text/plain.ts";
import { playSession } from "../support/session.ts";
import { projectWith } from "./project.ts";
import { skill } from "./support.ts";

const SKILLS = [
  skill("kubernetes-operations", { description: "Operating Kubernetes workloads.", compose: ["runbook"] }),
  skill("accessibility", { description: "Makes interfaces meet WCAG." }),
  skill("runbook"),
  skill("house-style"),
];
const TASK = "Use kubectl to see why the Kubernetes pod is in CrashLoopBackOff.";
const hinted = (text = "") => [...text.matchAll(/^- ([\w-]+):/gm)].map(([, name]) => name);
const spawn = (session, prompt, type = "general-purpose") => session.before("Agent", { prompt, subagent_type: type });

test("Claude Code's task gets the skills that fit it and what they compose, and nothing else changes", () => {
  const session = playSession(projectWith(...SKILLS));
  const { input, verdict } = spawn(session, TASK);
  expect(input).toEqual({ subagent_type: "general-purpose", prompt: expect.stringContaining(`${TASK}\n\n`) });
  expect(hinted(input.prompt)).toEqual(["kubernetes-operations", "runbook"]);
  expect(verdict).toBe("pass");
  expect(spawn(session, "Count the files.").stdout).toBe("");
});

test("Codex goes by the agent's type and the turn's prompt", () => {
  const agent = {
    ".codex/agents/checker.toml": 'name = "checker"\ndescription = "Checks accessibility with a screen reader."',
  };
  const session = playSession(projectWith(...SKILLS, agent), { host: "codex" });
  expect(hinted(session.subagent("checker").context)).toEqual(["accessibility"]);
  session.prompt(TASK);
  expect(hinted(session.subagent("default").context)).toContain("kubernetes-operations");
});

test("an ontology server's advice is merged in, as far as those skills are installed, within 300 tokens", () => {
  const many = Array.from({ length: 6 }, (_, index) => `extra${index}`);
  const session = playSession(
    projectWith(...SKILLS, ...many.map((name) => skill(name, { description: "長".repeat(300) }))),
  );
  const text = JSON.stringify({ agent: "x", suggested_skills: ["house-style", "absent", ...many] });
  session.after("mcp__ontology__get_agent_for_task", { task: "x" }, [{ type: "text", text }]);
  const hint = spawn(session, "Count.").input.prompt.replace("Count.\n\n", "");
  expect(hinted(hint)[0]).toBe("house-style");
  expect(hint).not.toContain("absent");
  expect(tokensIn(hint)).toBeLessThanOrEqual(300);
});

test("a failure leaves the spawn untouched", () => {
  const sandbox = projectWith(...SKILLS, { ".git/ingrained/skill-suggestions.json": "{" });
  expect(spawn(playSession(sandbox), TASK).stdout).toBe("");
  expect(sandbox.lines("errors.jsonl")).toMatchObject([{ where: "skills" }]);
});

test("a skill that several things point at is named once, and first", () => {
  const session = playSession(projectWith(...SKILLS));
  const text = JSON.stringify({ suggested_skills: ["house-style", "kubernetes-operations"] });
  session.after("mcp__ontology__get_agent_for_task", { task: "x" }, [{ type: "text", text }]);
  const names = hinted(spawn(session, TASK).input.prompt);
  expect([names[0], names.toSorted()]).toEqual([
    "kubernetes-operations",
    ["house-style", "kubernetes-operations", "runbook"],
  ]);
});
