import { checkpointsBeforeCall } from "../../features/checkpoints/hooks/calls.ts";
import { judge } from "../../features/guard/judge.ts";
import { openUserRules } from "../../features/rules/enforce/matches.ts";
import type { Moment } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";
import { isWithin } from "../../store/paths.ts";

const OWN_SERVER = /^(?:plugin_ingrained_)?ingrained$/;

export async function onPreToolUse(moment: Moment<"pre-tool-use">): Promise<void> {
  const { project, event, reply } = moment;
  const { call, cwd, session, agent } = event;
  if (call.kind === "mcp" && OWN_SERVER.test(call.server)) {
    reply.stamp = { _session: session, _cwd: isWithin(project.root, cwd) ? cwd : project.root };
    return;
  }
  const judgement = await judge(moment, { call, cwd, session, agent, state: moment.session }, () =>
    openUserRules(moment),
  );
  const { findings, matches } = judgement;
  const standing = findings.length
    ? await (await import("../../session/approvals/refuse.ts")).refuse(moment, findings)
    : [];
  if (matches.length)
    (await import("../../features/rules/enforce/reminders.ts")).settleMatches(
      moment,
      matches,
      standing.map(({ rule }) => rule),
    );
  if (moment.dryRun || standing.some(({ verdict }) => verdict === "deny")) return;
  await attempt(project, "checkpoints", () => checkpointsBeforeCall(moment, judgement));
  if (call.kind === "spawn" && !standing.length)
    await attempt(project, "skills", async () => (await import("../../features/skills/route.ts")).routeSkills(moment));
}
