import type { HookContext } from "../../session/context.ts";
import { sessionKey } from "../../store/journal.ts";
import { attempt } from "../../store/logs.ts";
import type { Briefing as InstinctBriefing } from "./instincts/compile.ts";
import { openInstinctIndex } from "./instincts/compiled.ts";
import type { Briefing as TeamBriefing } from "./team/compile.ts";
import { FROM_REPOSITORY } from "./team/files.ts";
import { openTeamRules } from "./team/open.ts";

type Start = HookContext<"session-start" | "subagent-start">;

async function teamBriefings(context: Start): Promise<TeamBriefing[]> {
  const excluded = context.event.agent ? "orchestrator" : "agents";
  const all = (await openTeamRules(context, { thorough: true }))?.get<TeamBriefing[]>("briefings") ?? [];
  return all.filter(({ scope }) => scope !== excluded);
}

async function instinctBriefings(context: Start): Promise<InstinctBriefing[]> {
  const session = sessionKey(context.event.session);
  const all = (await openInstinctIndex(context))?.get<InstinctBriefing[]>("briefings") ?? [];
  const linked = all.filter(({ wants_file }) => wants_file);
  const settled = linked.length
    ? await attempt(context.project, "instincts", async () =>
        (await import("./instincts/links.ts")).syncLinks(context, linked),
      )
    : [];
  return all.filter(
    ({ id, only_session = session }) =>
      only_session === session && !settled?.includes(id) && !context.session().muted.includes(id),
  );
}

/** Gives a new context, or a subagent, the rules that hold in it. A resumed session still has those that it was given. */
export async function briefOnRules(context: Start): Promise<void> {
  const { project } = context;
  const team = (await attempt(project, "rules", () => teamBriefings(context))) ?? [];
  const own = (await attempt(project, "instincts", () => instinctBriefings(context))) ?? [];
  const heading = `The team's rules, ${FROM_REPOSITORY}:`;
  for (const { id, text, priority } of team)
    context.say({ rank: priority === "MUST" ? "rule" : "advice", fromTeam: true, heading, key: `brief ${id}`, text });
  for (const { id, text } of own.filter(({ shared_as }) => !team.some((rule) => rule.id === shared_as))) {
    context.say({
      rank: "rule",
      heading: "Standing rules that the user has given for this project:",
      key: `brief ${id.slice(-12)}`,
      text,
    });
  }
}
