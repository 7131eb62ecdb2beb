import { ADAPTERS } from "../../hosts/events.ts";
import type { Event, Hook, Reply } from "../../model/event.ts";
import { spendBudget } from "../../session/budget.ts";
import type { Moment } from "../../session/context.ts";
import { tellNotices } from "../../session/notices.ts";
import { statOf } from "../../store/files.ts";
import { sessionFile } from "../../store/journal.ts";
import { attempt } from "../../store/logs.ts";
import { type Environment, locateProject, type Project } from "../../store/project.ts";
import { tokensIn } from "../../text/plain.ts";

export type Handler<H extends Hook> = (moment: Moment<H>) => Promise<void>;

/** A host may show nothing of what these say, so a notice that is given only once waits for another. */
const UNSEEN: Hook[] = ["session-end", "pre-compact", "subagent-stop"];

/** A session stays with the project it began in, even while a command runs elsewhere. It does follow a move to another worktree. */
export function projectOf(event: Event, env: Environment): Project {
  const here = locateProject(event.cwd, env);
  const launch = ADAPTERS[event.host].launchFolder(env);
  if (!launch || launch === event.cwd) return here;
  const origin = locateProject(launch, env);
  return origin.personal !== here.personal && statOf(sessionFile(origin, event.session, "jsonl")) ? origin : here;
}

/** Runs a hook's handler, then settles what is said and recorded. Nothing here can undo a refusal. */
export async function handle<H extends Hook>(moment: Moment<H>, handler: Handler<H>): Promise<Reply> {
  const { project, event, reply, newerFormat } = moment;
  if (!newerFormat || event.hook === "pre-tool-use") await attempt(project, event.hook, () => handler(moment));
  else if (event.hook === "session-start")
    moment.tell(`Ingrained: ${newerFormat.message} ${newerFormat.mend} Only the guard is on.`);

  if (moment.remarks.length) {
    const { context, given, notice } = spendBudget(event.hook, moment.remarks);
    if (notice) moment.notices.push(notice);
    const keys = given.flatMap(({ key }) => key ?? []);
    if (keys.length) moment.record({ type: "said", keys });
    moment.record(...given.flatMap(({ entries }) => entries ?? []));
    reply.context = context;
  }
  const spoken = [reply.context, reply.refusal?.reason, reply.taskHint, reply.unfinished].join("");
  const ms = Math.round(process.uptime() * 1000);
  moment.record({
    type: "cost",
    host: event.host,
    hook: event.hook,
    ms,
    tokens: spoken ? tokensIn(spoken) : undefined,
  });
  await attempt(project, "journal", moment.flush);
  if (!UNSEEN.includes(event.hook) && !newerFormat) await attempt(project, "notice", () => tellNotices(moment));
  return reply;
}
