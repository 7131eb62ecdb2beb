import type { Moment } from "../../session/context.ts";
import { sessionKey } from "../../store/journal.ts";
import { attempt } from "../../store/logs.ts";
import type { Briefing as InstinctBriefing } from "./instincts/compile.ts";
import { openInstinctIndex } from "./instincts/compiled.ts";
import type { Briefing as TeamBriefing } from "./team/compile.ts";
import { FROM_REPOSITORY } from "./team/files.ts";
import { openTeamRules } from "./team/open.ts";

type Start = Moment<"session-start" | "subagent-start">;

async function teamBriefings(moment: Start): Promise<TeamBriefing[]> {
  const excluded = moment.event.agent ? "orchestrator" : "agents";
  const all = (await openTeamRules(moment, { thorough: true }))?.get<TeamBriefing[]>("briefings") ?? [];
  return all.filter(({ scope }) => scope !== excluded);
}

async function instinctBriefings(moment: Start): Promise<InstinctBriefing[]> {
  const session = sessionKey(moment.event.session);
  const all = (await openInstinctIndex(moment))?.get<InstinctBriefing[]>("briefings") ?? [];
  const linked = all.filter(({ wants_file }) => wants_file);
  const settled = linked.length
    ? await attempt(moment.project, "instincts", async () =>
        (await import("./instincts/links.ts")).syncLinks(moment, linked),
      )
    : [];
  return all.filter(
    ({ id, only_session = session }) =>
      only_session === session && !settled?.includes(id) && !moment.session().muted.includes(id),
  );
}

/** Gives a new context, or a subagent, the rules that hold in it. A resumed session still has those that it was given. */
export async function briefOnRules(moment: Start): Promise<void> {
  const { project } = moment;
  const team = (await attempt(project, "rules", () => teamBriefings(moment))) ?? [];
  const own = (await attempt(project, "instincts", () => instinctBriefings(moment))) ?? [];
  const heading = `The team's rules, ${FROM_REPOSITORY}:`;
  for (const { id, text, priority } of team)
    moment.say({ rank: priority === "MUST" ? "rule" : "advice", fromTeam: true, heading, key: `brief ${id}`, text });
  for (const { id, text } of own.filter(({ shared_as }) => !team.some((rule) => rule.id === shared_as))) {
    moment.say({
      rank: "rule",
      heading: "Standing rules that the user has given for this project:",
      key: `brief ${id.slice(-12)}`,
      text,
    });
  }
}
