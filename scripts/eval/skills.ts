import { join } from "node:path";
import { openWorkspace } from "../../src/app/features.ts";
import { skillsForPrompt } from "../../src/features/skills/prompt.ts";
import { closeWorkspace } from "../../src/session/workspace.ts";
import { locateProject } from "../../src/store/project.ts";
import { skill } from "../../test/skills/support.ts";
import { createSandbox } from "../../test/support/sandbox.ts";
import { readCorpus, share } from "./corpus.ts";

interface Labelled {
  prompt: string;
  expect: string[];
}

type Answered = Labelled & { first?: string };

async function answer(skills: { name: string; description: string }[], prompts: Labelled[]): Promise<Answered[]> {
  const sandbox = createSandbox();
  try {
    for (const { name, description } of skills)
      sandbox.write(skill(name, { description }, { folder: "~/.claude/skills" }));
    const workspace = await openWorkspace(locateProject(sandbox.root, sandbox.env), sandbox.env);
    const answers: Answered[] = [];
    for (const each of prompts) answers.push({ ...each, first: (await skillsForPrompt(workspace, each.prompt))[0] });
    closeWorkspace(workspace);
    return answers;
  } finally {
    sandbox.remove();
  }
}

function report(title: string, answers: readonly Answered[]): void {
  const wanted = answers.filter(({ expect }) => expect.length);
  const unwanted = answers.filter(({ expect }) => !expect.length);
  const spoken = (list: readonly Answered[]) => list.filter(({ first }) => first);
  const right = wanted.filter(({ expect, first = "" }) => expect.includes(first)).length;
  const cells = [
    share(right, wanted.length),
    share(spoken(wanted).length - right, wanted.length),
    share(spoken(unwanted).length, unwanted.length),
  ];
  console.log(title.padEnd(36) + cells.map((cell) => cell.padEnd(18)).join(""));
}

/** Lines 1, 3, 5… of the prompts were read while the vocabulary and weights were set. The others never are, so misses show only the former. */
export async function evaluate(corpora: string, { showMisses }: { showMisses: boolean }): Promise<void> {
  const skills = readCorpus<{ name: string; description: string }>(join(corpora, "skills", "skills.jsonl"));
  const prompts = readCorpus<Labelled>(join(corpora, "skills", "prompts.jsonl"));
  const everyday = readCorpus<{ prompt: string; sample: string }>(join(corpora, "prompts", "prompts.jsonl"))
    .filter(({ prompt, sample }) => sample === "random" && !prompts.some((each) => each.prompt === prompt))
    .map(({ prompt }) => ({ prompt, expect: [] }));
  const all = await answer(skills, [...prompts, ...everyday]);
  const answers = all.slice(0, prompts.length);
  const tuning = answers.filter((_, index) => index % 2 === 0);
  console.log(
    `${`${skills.length} skills`.padEnd(36)}${"first right".padEnd(18)}${"first wrong".padEnd(18)}suggested needlessly`,
  );
  report("tuning half", tuning);
  report(
    "held-out half",
    answers.filter((_, index) => index % 2 === 1),
  );
  report("all", answers);
  console.log(`${"target".padEnd(36)}${"35% or more".padEnd(18)}${"12% or less".padEnd(18)}5% or less\n`);

  const few = skills.filter((_, index) => index % 10 === 0);
  const installed = prompts.map((each) => ({
    ...each,
    expect: each.expect.filter((name) => few.some((one) => one.name === name)),
  }));
  report(`all, with ${few.length} skills installed`, await answer(few, installed));
  const rate = (list: readonly Answered[]) => share(list.filter(({ first }) => first).length, list.length);
  console.log(`\nUnlabelled random prompts that get a suggestion: ${rate(all.slice(prompts.length))}`);
  console.log(`The same with only the bundled skills: ${rate(await answer([], everyday))}`);
  if (!showMisses) return;
  for (const { prompt, expect, first } of tuning.filter(({ expect, first }) =>
    first ? !expect.includes(first) : expect.length,
  ))
    console.log(`\n${first ?? "nothing"}, not ${expect.join(" or ") || "nothing"}: ${prompt.slice(0, 200)}`);
}
