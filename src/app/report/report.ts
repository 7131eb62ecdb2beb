import type { TeamRule } from "../../checks/team-file.ts";
import type { Instinct } from "../../features/rules/instincts/instinct.ts";
import { redactRecord } from "../../text/redact.ts";
import { queueOf } from "./queue.ts";
import { part, type Sources } from "./sources.ts";
import { statusOf, stopsOf } from "./status.ts";

const ORDER: Instinct["status"][] = ["active", "promoted", "candidate", "deprecated", "pruned"];

function byStanding(a: Instinct, b: Instinct): number {
  return ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || b.updated_at.localeCompare(a.updated_at);
}

function shownRule({ id, title, priority, text, check }: TeamRule) {
  return redactRecord({ id, title, priority, text, check });
}

/**
 * The figures, and the records behind them. Of a checkpoint it has the cause and the size, never the content.
 * Records are redacted once more: people write team rules, and the rest may be older than the patterns.
 */
export async function reportOf(sources: Sources) {
  const records = {
    review: await queueOf(sources),
    instincts: await part(sources, "instinct", () => sources.instincts().toSorted(byStanding)),
    teamRules: await part(sources, "team rule", async () => (await sources.teamRules()).map(shownRule)),
    stops: await part(sources, "audit", () => stopsOf(sources)),
    checkpoints: await part(sources, "checkpoint", () => sources.checkpoints().map(redactRecord)),
    sessions: await part(sources, "session", () => sources.sessions().map(redactRecord)),
    memory: await part(sources, "memory", () => sources.memory().flatMap(({ entries }) => entries)),
    suggestions: await part(sources, "suggestion", () => sources.suggestions().recent.toReversed().map(redactRecord)),
  };
  return { ...(await statusOf(sources)), records };
}

export type Report = Awaited<ReturnType<typeof reportOf>>;
