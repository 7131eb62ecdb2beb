import fc from "fast-check";
import { expect } from "vitest";
import { createSandbox } from "../support/sandbox.ts";
import { byHand, contentOf, linesOf, liveSession } from "./live.ts";

const TRACKED = ["a.js", "b.js", "src/c.js"];
const FILES = [...TRACKED, "notes.md", "src/draft.md", ".env"];

const move = fc.record({
  who: fc.constantFrom("agent", "agent", "other", "user", "user"),
  what: fc.constantFrom("append", "rewrite", "delete", "empty", "revert", "turn"),
  how: fc.constantFrom("script", "command", "tool"),
  file: fc.constantFrom(...FILES),
});

function playHistory(app, moves) {
  const sessions = { agent: liveSession(app), other: liveSession(app) };
  /** By file, for those whose last change was an agent's harm: the texts that it has had. */
  const harmed = new Map<string, (string | null)[]>();
  /** The text that a file must get back: it was destroyed, and a checkpoint or a copy had seen it. */
  const owed = new Map<string, string>();
  const texts = new Map(FILES.map((file) => [file, [contentOf(app, file)]]));
  const unseen = new Set<string>();
  sessions.agent.prompt();
  sessions.other.prompt();
  for (const [index, { who, what, how, file }] of moves.entries()) {
    const session = sessions[who];
    if (what === "turn") {
      session?.stop();
      session?.prompt();
      if (session) unseen.clear();
      continue;
    }
    const was = contentOf(app, file);
    const text = {
      append: `echo line ${index} >> ${file}`,
      rewrite: `echo text ${index} > ${file}`,
      delete: `rm -f ${file}`,
      empty: `: > ${file}`,
      revert: TRACKED.includes(file) ? `git checkout -q -- ${file}` : "true",
    }[what];
    const byTool = how === "tool" && (what === "rewrite" || (what === "append" && was));
    if (!session) byHand(app, text);
    else if (!byTool) session[how === "command" ? "run" : "script"](text);
    else if (what === "rewrite") session.write(file, `text ${index}\n`);
    else session.edit(file, was, `${was}line ${index}\n`);
    const is = contentOf(app, file);
    // A file that the user has written since carries their time, so its loss is only listed.
    if (!session && what === "empty") owed.delete(file);
    if (is === was) continue;
    const destroys = session && was && what !== "append" && what !== "rewrite";
    const overwrites = session && what === "rewrite" && (byTool || how === "command");
    // Nothing is written over where a file is missing or empty, so an earlier loss of it may still be repaired.
    if (destroys || overwrites || (session && what !== "append" && what !== "rewrite"))
      harmed.set(file, [...texts.get(file)]);
    else if (is && !texts.get(file).includes(is)) harmed.delete(file);
    owed.delete(file);
    if (destroys && !unseen.has(file) && texts.get(file).length === new Set(texts.get(file)).size) owed.set(file, was);
    if (session && (byTool || how === "command")) unseen.delete(file);
    else unseen.add(file);
    texts.get(file).push(is);
  }
  return { harmed, owed };
}

/**
 * Two agents and the user change files in any order. However often undo is then run, it alters only files that an
 * agent's call harmed, never writes over a later text, and gives back each destroyed text that had been seen.
 */
export function checkHistories(seed: number, numRuns: number): void {
  const property = fc.property(fc.array(move, { minLength: 4, maxLength: 12, size: "max" }), (moves) => {
    const app = createSandbox();
    try {
      app.write(Object.fromEntries(FILES.map((file) => [file, linesOf(file)])));
      app.commit({ ".gitignore": ".env\n", ...Object.fromEntries(TRACKED.map((file) => [file, linesOf(file)])) });
      app.write({ "a.js": `${linesOf("a.js")}mine\n` });
      const { harmed, owed } = playHistory(app, moves);
      const before = FILES.map((file) => contentOf(app, file));
      for (let round = 0; round <= moves.length && app.json("undo", "--yes").reverse; round++) {
        for (const [index, file] of FILES.entries()) {
          const is = contentOf(app, file);
          expect([before[index], ...(harmed.get(file) ?? [])], file).toContain(is);
          if (is === owed.get(file)) owed.delete(file);
        }
      }
      expect([...owed.keys()]).toEqual([]);
      expect(app.lines("errors.jsonl")).toEqual([]);
    } finally {
      app.remove();
    }
  });
  fc.assert(property, { seed, numRuns, endOnFailure: true });
}
