import { checkpointsBeforeCall } from "../../features/checkpoints/hooks/calls.ts";
import { judge } from "../../features/guard/judge.ts";
import { openUserRules } from "../../features/rules/enforce/matches.ts";
import type { HookContext } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";
import { isWithin } from "../../store/paths.ts";

const OWN_SERVER = /^(?:plugin_ingrained_)?ingrained$/;

export async function onPreToolUse(context: HookContext<"pre-tool-use">): Promise<void> {
  const { project, event, reply } = context;
  const { call, cwd, session, agent } = event;
  if (call.kind === "mcp" && OWN_SERVER.test(call.server)) {
    reply.addedInput = { _session: session, _cwd: isWithin(project.root, cwd) ? cwd : project.root };
    return;
  }
  const judgement = await judge(context, { call, cwd, session, agent, state: context.session }, () =>
    openUserRules(context),
  );
  const { findings, matches } = judgement;
  const standing = findings.length
    ? await (await import("../../session/approvals/refuse.ts")).refuse(context, findings)
    : [];
  if (matches.length)
    (await import("../../features/rules/enforce/reminders.ts")).settleMatches(
      context,
      matches,
      standing.map(({ rule }) => rule),
    );
  if (context.dryRun || standing.some(({ verdict }) => verdict === "deny")) return;
  await attempt(project, "checkpoints", () => checkpointsBeforeCall(context, judgement));
  if (call.kind === "spawn" && !standing.length)
    await attempt(project, "skills", async () => (await import("../../features/skills/route.ts")).routeSkills(context));
}
