import { describeProblem } from "../model/problem.ts";
import { stampOf } from "../store/cache.ts";
import { statOf } from "../store/files.ts";
import { foreignState } from "../store/format.ts";
import { isFirstInSession, isFirstTelling, wasTold } from "../store/told.ts";
import { clip } from "../text/plain.ts";
import type { HookContext } from "./context.ts";
import type { Notice } from "./workspace.ts";

const MOST_PROBLEMS = 5;

function problemNotices({ problems }: HookContext): Notice[] {
  const more = problems.length - MOST_PROBLEMS;
  const rest = `${more} more files have problems. \`ingrained doctor\` lists them.`;
  return [
    ...problems.slice(0, MOST_PROBLEMS).map((problem) => ({
      key: describeProblem(problem) + stampOf(problem.file),
      text: `${clip(describeProblem(problem), 600)}. Until that is fixed, the last good version or the defaults apply.`,
    })),
    ...(more > 0 ? [{ key: rest, text: rest }] : []),
  ];
}

export function foreignNotice(folder: string) {
  return {
    key: `foreign ${folder} ${statOf(folder)?.birthtimeMs}`,
    text: `${folder} was not made here, so its rules, settings and approvals are not used. If they are yours, as from a backup, run \`ingrained trust\`.`,
  };
}

async function stateNotices({ project, event }: HookContext): Promise<Notice[]> {
  const foreign = foreignState(project);
  const isDue = event.hook === "session-start" || project.hasFailed;
  const obstacles = isDue ? (await import("../store/access.ts")).findObstacles(project) : [];
  return [
    ...(foreign ? [foreignNotice(foreign)] : []),
    ...obstacles.map(({ key, cause, fix }) => ({ key, text: `${cause}. ${fix}` })),
  ];
}

/** Once for good if the state takes a mark, else once in a session. With no mark at all, a start is the one time to say it. */
async function isNew({ project, event, dryRun }: HookContext, key: string): Promise<boolean> {
  if (wasTold(project, key)) return false;
  const tries = [() => isFirstTelling(project, key), () => isFirstInSession(project, key, event.session)];
  for (const isFirst of dryRun ? tries.slice(1) : tries) {
    try {
      return await isFirst();
    } catch {
      // That place takes no mark.
    }
  }
  return event.hook === "session-start";
}

/** Tells the user what they have not yet heard: of faulty files, of what the repository brings, and of protection that has lapsed. */
export async function tellNotices(context: HookContext): Promise<void> {
  for (const { key, text } of [...context.notices, ...problemNotices(context), ...(await stateNotices(context))]) {
    const words = (await isNew(context, key)) && (typeof text === "string" ? text : text());
    if (words) context.tell(`Ingrained: ${words}`);
  }
}
