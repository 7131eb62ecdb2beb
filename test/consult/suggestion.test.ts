import { expect, test } from "vitest";
import { isArchitectureDecision, reportsLowConfidence, sensitiveAreaOf } from "../../src/features/consult/reasons.ts";
import { freshSandbox } from "../support/fresh.ts";
import { playSession } from "../support/session.ts";

const DECISION = "Should we split the monolith or keep it?";
const OFFER = "ingrained consult";

function session(options = {}, config = "") {
  const sandbox = freshSandbox();
  sandbox.write({ "~/.ingrained/config.yaml": `checkpoints: { enabled: false }\n${config}` });
  return playSession(sandbox, options);
}

test.each([
  [DECISION, true],
  ["I'm torn between Kafka and RabbitMQ for this.", true],
  ["Which database should we use for the events?", true],
  ["GraphQL vs REST for the public API?", true],
  ["Design the architecture for offline sync.", true],
  ["Can VS Code open the database?", false],
  ["Should I use a tab or a space?", false],
  ["Add an index to the database.", false],
  ["Get a second opinion: should we use Postgres or SQLite?", false],
])("%s is an architecture decision: %s", (prompt, expected) => {
  expect(isArchitectureDecision(prompt)).toBe(expected);
});

test.each([
  ["src/auth/session.ts", "authentication"],
  ["app/LoginController.java", "authentication"],
  ["lib/JWTVerifier.kt", "authentication"],
  ["billing/charge.py", "payment"],
  ["jobs/gdpr_export.rb", "personal-data"],
  ["AUTHORS", undefined],
  ["src/author.ts", undefined],
  ["src/auth/session.test.ts", undefined],
  ["src/auth/login.css", undefined],
])("%s is code for %s", (path, area) => {
  expect(sensitiveAreaOf(path)).toBe(area);
});

test.each([
  ["**Confidence:** 0.6", true],
  ["My confidence in this fix is about 55%.", true],
  ["I'm only 60% sure that it holds.", true],
  ["Done. Confidence: 6/10", true],
  ["- Confidence: low", true],
  ["Confidence: 0.7", false],
  ["Confidence: 85", false],
  ["Confidence: 0.4\nAfter the test run, my confidence is 0.9.", false],
  ["I set the confidence threshold to 0.5, with a 50% confidence interval.", false],
  ["```yaml\nconfidence: 0.2\n```", false],
])("%j reports low confidence: %s", (message, expected) => {
  expect(reportsLowConfidence(message)).toBe(expected);
});

test.each(["claude", "codex"])("%s gets each suggestion once, and two in a session, across a compaction", (host) => {
  const { prompt, wrote, start, stop } = session({ host });
  expect(prompt(DECISION).context).toContain(OFFER);
  expect(prompt(`${DECISION} Really?`).context).not.toContain(OFFER);
  start("compact");
  expect(wrote("src/billing/charge.ts").context).toContain(OFFER);
  expect(wrote("src/gdpr/export.ts").context).not.toContain(OFFER);
  expect(stop("Confidence: 0.5").notice).not.toContain(OFFER);
});

test("an unsure agent is not sent back: the user is told, once", () => {
  const { stop } = session();
  expect(stop("Confidence: 0.5")).toMatchObject({ reason: "", notice: expect.stringContaining(OFFER) });
  expect(stop("Confidence: 0.4").notice).toBe("");
});

test.each([
  ["in a headless run", { headless: true }, ""],
  ["in economy mode", {}, "mode: economy"],
  ["when switched off", {}, "consult: { suggest: false }"],
])("nothing is suggested %s", (_, options, config) => {
  expect(session(options, config).prompt(DECISION).stdout).not.toContain(OFFER);
});
