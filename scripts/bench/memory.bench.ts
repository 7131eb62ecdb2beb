import { join } from "node:path";
import { openWorkspace } from "../../src/app/features.ts";
import type { NewEntry } from "../../src/model/journal.ts";
import { DAY, dayOf, MINUTE } from "../../src/model/time.ts";
import { save } from "../../src/session/save.ts";
import { appendJournal } from "../../src/store/journal.ts";
import { locateProject } from "../../src/store/project.ts";
import { tokensIn } from "../../src/text/plain.ts";
import { createSandbox, DIST } from "../../test/support/sandbox.ts";
import { playSession } from "../../test/support/session.ts";
import { type Case, compareWithEmptyNode } from "./timing.ts";

const SESSIONS = 1000;
const LONG_SESSION_EVENTS = 5000;
const WORDS =
  "invoice token cache parser router upload schema queue retry export locale session webhook budget search report 배포".split(
    " ",
  );

const sandbox = createSandbox();
sandbox.commit({ "README.md": "app\n" });
const project = locateProject(sandbox.root, sandbox.env);
const word = (index: number) => WORDS[index % WORDS.length];
const sentence = (seed: number, length: number) =>
  Array.from({ length }, (_, at) => word(seed * (at + 1) + at * at)).join(" ");

function turn(seed: number): NewEntry[] {
  return [
    { type: "place", host: "claude", root: project.root, branch: seed % 3 ? "main" : `topic-${seed % 40}` },
    { type: "prompt", text: `Fix the ${sentence(seed, 20)} ${seed}` },
    { type: "result", id: "a", tool: "edit", outcome: "success", edited: [`src/${word(seed)}/file-${seed % 90}.ts`] },
    { type: "result", id: "b", tool: "shell", outcome: "success", command: "make test", run: "test" },
    {
      type: "stop",
      message: `Changed the ${sentence(seed + 1, 30)}. I chose the ${sentence(seed, 6)}.\n\nNext: ${sentence(seed, 5)}`,
    },
  ];
}

function journal(session: string, at: number, turns: number, seed: number): void {
  const entries = Array.from({ length: turns }, (_, index) => turn(seed + index)).flat();
  appendJournal(
    project,
    session,
    entries.map((entry) => ({ ...entry, at })),
  );
}

function hook(name: string, file: string, fields: (round: number) => object, prepare?: Case["prepare"]): Case {
  const args = [join(DIST, "hooks", `${file}.cjs`), "--host", "claude"];
  return { name, args, prepare, input: (round) => JSON.stringify({ cwd: sandbox.root, round, ...fields(round) }) };
}

try {
  const now = Date.now();
  for (let index = 0; index < SESSIONS; index++)
    journal(`past-${index}`, now - (SESSIONS - index) * 30 * MINUTE, 6, index * 7);
  journal("long", now, LONG_SESSION_EVENTS / turn(0).length, 1);
  const entries = Array.from(
    { length: 150 },
    (_, index) =>
      `- The ${sentence(index, 10)} ${index} [confidence: high, verified: ${dayOf(now - (index % 80) * DAY)}]\n`,
  );
  sandbox.write({ ".git/ingrained/MEMORY.md": entries.join("") });
  await save(await openWorkspace(project, sandbox.env));

  const start = (round: number) => ({ session_id: `new-${round}`, hook_event_name: "SessionStart", source: "startup" });
  const stop = () => ({ session_id: "long", hook_event_name: "Stop", last_assistant_message: "Done. Next: the docs" });
  compareWithEmptyNode(
    `Memory, with ${SESSIONS} past sessions and 150 entries`,
    sandbox,
    [
      hook("SessionStart", "session-start", start),
      hook(`Stop, in a session of ${LONG_SESSION_EVENTS} events`, "stop", stop, (round) => {
        journal("long", Date.now(), 1, 3 * round + 1);
        // No real turn is this short, and a save waits for a MEMORY.md that has only just been written.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      }),
      { name: "ingrained recall", args: [join(DIST, "cli.cjs"), "recall", "retrying the webhook uploads"] },
    ],
    20,
  );
  const edit = (round: number) => sandbox.write({ ".ingrained/MEMORY.md": `- Edit ${round}\n` });
  compareWithEmptyNode(
    "Memory, when its cache is out of date",
    sandbox,
    [hook("SessionStart after an edit", "session-start", (round) => start(-1 - round), edit)],
    10,
  );
  console.log(`\nContext at session start: ${tokensIn(playSession(sandbox).start().context)} tokens`);
} finally {
  sandbox.remove();
}
