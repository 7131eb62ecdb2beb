import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ageOutcomes, isMuted, trackOutcome } from "../../src/features/skills/outcomes.ts";
import { startSkillSession, trackSkills } from "../../src/features/skills/session.ts";
import { dueSuggestions } from "../../src/features/skills/suggest.ts";
import { DEFAULT_CONFIG } from "../../src/model/config.ts";

const settings = DEFAULT_CONFIG.proactive_suggestions;
const signal = (skill, confidence, signal_type = "file", more = {}) => ({
  type: "skill-signal",
  signal: { skill, confidence, signal_type, reason: signal_type, ...more },
});
const shown = (skill, bundled = false) => ({
  type: "skill-suggested",
  bundled,
  suggestion: { skill, confidence: 0.8, reason: "", signal_types: ["file"] },
});
const prompt = { type: "prompt", text: "" };

/** A number among the events lets that many seconds pass. */
function play(...events) {
  const session = startSkillSession();
  const outcomes = { recent: [], standings: [] };
  let now = 1e9;
  for (const event of events) {
    if (typeof event === "number") now += event * 1000;
    else {
      trackSkills(session, { ...event, at: now });
      trackOutcome(outcomes, "one", { ...event, at: now });
    }
  }
  ageOutcomes(outcomes, now, settings);
  const mutes = (signal) => isMuted(outcomes, signal, now, settings);
  const due = dueSuggestions(session, {
    now,
    settings,
    isMuted: mutes,
    isBundled: (name) => name.startsWith("bundled"),
  });
  return {
    due,
    names: due.map(({ skill }) => skill),
    session,
    outcomes,
    mutes: (skill, signal_type) => mutes({ skill, signal_type }),
  };
}

describe("the queue", () => {
  test("different kinds of evidence stack, and ten files are one kind", () => {
    expect(play(signal("a", 0.5), signal("a", 0.6, "error")).due).toMatchObject([
      { confidence: 0.8, signal_types: ["file", "error"] },
    ]);
    expect(play(...Array(10).fill(signal("a", 0.5))).names).toEqual([]);
    expect(play(signal("a", 0.75), signal("a", 0.375)).due[0].confidence).toBe(0.75);
    expect(
      play(signal("a", 0.8, "error", { rule: "x" }), signal("a", 0.7, "error", { rule: "y" })).due[0].confidence,
    ).toBe(0.94);
  });

  test("the gate lets exactly 0.7 through", () => {
    expect(play(signal("a", 0.69), signal("b", 0.7)).names).toEqual(["b"]);
  });

  test("evidence that must recur counts from the third time", () => {
    const failures = (seen) => signal("a", 0.8, "error", { tally: { seen, needed: 3 } });
    expect(play(failures(2)).names).toEqual([]);
    expect(play(failures(2), failures(1)).names).toEqual(["a"]);
  });

  test("a file signal expires after five idle minutes, unless the work goes on", () => {
    expect(play(signal("a", 0.8), 301).names).toEqual([]);
    expect(play(signal("a", 0.8), 200, signal("a", 0.4), 200).names).toEqual(["a"]);
    expect(play(signal("a", 0.8), 301, signal("a", 0.4)).names).toEqual([]);
  });

  test("suggestions come in order of arrival, 30 seconds apart", () => {
    const both = [signal("a", 0.7), signal("b", 0.9)];
    expect(play(...both).names).toEqual(["a", "b"]);
    expect(play(...both, shown("a"), 29).names).toEqual([]);
    expect(play(...both, shown("a"), 30).names).toEqual(["b"]);
  });

  test("a session gets one bundled skill at most, and any number of the user's", () => {
    expect(play(shown("bundled-a", true), 60, signal("bundled-b", 0.9), signal("own", 0.9)).names).toEqual(["own"]);
  });

  test("nothing is left once the user has moved on", () => {
    const onBranch = (branch) => ({ type: "place", branch });
    expect(play(signal("a", 0.9, "task"), prompt).names).toEqual([]);
    expect(play(signal("a", 0.9), prompt, prompt).names).toEqual(["a"]);
    expect(play(signal("a", 0.9), prompt, prompt, prompt).names).toEqual([]);
    expect(play(onBranch("main"), signal("a", 0.9), onBranch("other")).names).toEqual([]);
  });

  test("whatever happens, a settled skill is never due and the state stays small", () => {
    const name = fc.integer({ min: 0, max: 40 }).map(String);
    const event = fc.oneof(
      fc
        .tuple(name, fc.double({ min: 0.1, max: 1, noNaN: true }), fc.constantFrom("file", "error", "task"))
        .map((each) => signal(...each)),
      name.map((skill) => ({ type: "skill-loaded", skill })),
      name.map((skill) => shown(skill)),
      fc.constant(prompt),
      fc.nat(100),
    );
    const holds = (events) => {
      const { due, session, outcomes } = play(...events);
      const settled = events.map((each) => each.skill ?? each.suggestion?.skill);
      for (const { skill, confidence } of due) {
        expect(settled).not.toContain(skill);
        expect(confidence >= 0.7 && confidence <= 1).toBe(true);
      }
      expect(session.signals.length).toBeLessThanOrEqual(24);
      expect(outcomes.recent.length).toBeLessThanOrEqual(50);
    };
    fc.assert(fc.property(fc.array(event, { maxLength: 400, size: "max" }), holds), { seed: 7, numRuns: 100 });
  });
});

describe("outcomes", () => {
  const dismissed = { type: "skill-dismissed", skill: "a" };
  const loaded = { type: "skill-loaded", skill: "a" };

  test("a dismissal mutes that skill and signal type for 300 seconds", () => {
    const { mutes } = play(shown("a"), dismissed, 299);
    expect([mutes("a", "file"), mutes("a", "task"), mutes("b", "file")]).toEqual([true, false, false]);
    expect(play(shown("a"), dismissed, 300).mutes("a", "file")).toBe(false);
  });

  test("dismissed or ignored twice, a skill stays muted until it is unmuted", () => {
    const twice = [shown("a"), dismissed, shown("a"), { type: "end" }, 9999];
    expect(play(...twice).mutes("a", "task")).toBe(true);
    expect(play(...twice, { type: "skill-unmuted", skill: "a" }).mutes("a", "task")).toBe(false);
  });

  test("a suggestion lapses with prompts or time, and a late answer counts once", () => {
    expect(play(shown("a"), prompt, prompt).outcomes.recent[0].outcome).toBe("pending");
    expect(play(shown("a"), 3601).outcomes.recent[0].outcome).toBe("ignored");
    const lapsed = [shown("a"), prompt, prompt, prompt];
    expect(play(...lapsed, loaded).outcomes).toMatchObject({
      recent: [{ outcome: "accepted" }],
      standings: [{ strikes: 0 }],
    });
    expect(play(...lapsed, dismissed).outcomes.standings[0].strikes).toBe(1);
  });

  test("a suggestion that two hooks present at once counts once", () => {
    expect(play(shown("a"), shown("a"), { type: "end" }).mutes("a", "file")).toBe(false);
  });

  test("a loaded skill is used only once the agent works with it", () => {
    expect(play(shown("a"), loaded, { type: "result", read: ["x"] }).outcomes.recent[0].used).toBeUndefined();
    expect(play(shown("a"), loaded, { type: "result", edited: ["x"] }).outcomes.recent[0].used).toBe(true);
  });
});
