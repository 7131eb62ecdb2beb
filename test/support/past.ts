import { openWorkspace } from "../../src/app/features.ts";
import type { Instinct } from "../../src/features/rules/instincts/instinct.ts";
import type { Entry } from "../../src/model/journal.ts";
import { DAY, dayOf } from "../../src/model/time.ts";
import { save } from "../../src/session/save.ts";
import { appendJournal } from "../../src/store/journal.ts";
import { locateProject } from "../../src/store/project.ts";
import { fingerprint } from "../../src/text/plain.ts";
import type { Sandbox } from "./sandbox.ts";

export const daysAgo = (days: number) => new Date(Date.now() - days * DAY).toISOString();
export const asLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export function instinctRecord(behavior: string, fields: Partial<Instinct> = {}) {
  const [created_at, updated_at] = [daysAgo(2), daysAgo(1)];
  const usual = { observation: "Always", confidence: 0.6, status: "active", origin: "correction" };
  return { id: `inst-${fingerprint(behavior)}`, created_at, updated_at, behavior, ...usual, ...fields };
}

export function stopRecord(subject: string, age = 0, fields: object = {}) {
  const reason = "it would discard uncommitted changes";
  return {
    at: daysAgo(age),
    type: "verdict",
    summary: subject,
    verdict: "deny",
    rules: ["git"],
    subject,
    reason,
    ...fields,
  };
}

const WORDS = "invoice token cache parser router upload schema queue retry export locale webhook budget".split(" ");
const phrase = (seed: number) =>
  `${[1, 13, 169].map((step) => WORDS[Math.floor(seed / step) % WORDS.length]).join(" ")} ${seed}`;
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

function sessionEntries(root: string, seed: number, at: number): Entry[] {
  return [
    { at, type: "start", source: "startup" },
    { at, type: "place", host: seed % 3 ? "claude" : "codex", root, branch: "main" },
    ...times(5, (turn): Entry[] => [
      { at, type: "prompt", text: `Fix the ${phrase(seed + turn)}`, correction: (seed + turn) % 17 === 0 },
      { at, type: "result", id: "a", tool: "edit", outcome: "success", edited: [`src/file-${seed % 90}.ts`] },
      { at, type: "cost", host: "claude", hook: "stop", ms: 40, tokens: seed % 70 },
      { at, type: "stop", message: `Changed the ${phrase(seed)}.\n\nNext: the ${phrase(seed + 1)}` },
    ]).flat(),
  ];
}

/** Ninety days of use: this many sessions, as many instincts (most of them retired), and five times as many stops. */
export async function fillWithPast(sandbox: Sandbox, sessions: number): Promise<void> {
  const project = locateProject(sandbox.root, sandbox.env);
  const age = (index: number, count: number) => (90 * (count - index - 1)) / count;
  const instincts = times(sessions, (index) =>
    instinctRecord(`Keep the ${phrase(index)} apart`, {
      status: index % 12 === 0 ? "active" : index % 12 === 1 ? "candidate" : "deprecated",
      was_active: index % 12 !== 1,
      evidence: times(8, (step) => ({
        at: daysAgo(80 - 10 * step - (index % 9)),
        kind: (index + step) % 23 ? "followed" : "repeated",
        detail: phrase(step),
        confidence: 0.3 + step / 25,
      })),
    }),
  );
  const verified = (index: number) => dayOf(daysAgo(index % 40));
  sandbox.write({
    ".git/ingrained/instinct-store.jsonl": asLines(instincts),
    ".git/ingrained/audit.jsonl": asLines(
      times(5 * sessions, (index) => stopRecord(`rm -rf ${phrase(index)}`, age(index, 5 * sessions))),
    ),
    ".git/ingrained/MEMORY.md": times(
      Math.min(sessions, 150),
      (index) => `- The ${phrase(index)} is slow [confidence: high, verified: ${verified(index)}]\n`,
    ).join(""),
  });
  for (let index = 0; index < sessions; index++)
    appendJournal(
      project,
      `past-${index}`,
      sessionEntries(project.root, index, Date.parse(daysAgo(age(index, sessions)))),
    );
  await save(await openWorkspace(project, sandbox.env));
}
