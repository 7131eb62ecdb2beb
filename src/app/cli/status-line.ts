import { instinctFiles } from "../../features/rules/instincts/files.ts";
import type { InstinctSummary } from "../../features/rules/instincts/summary.ts";
import { dayOf } from "../../model/time.ts";
import { readUsage } from "../../session/usage.ts";
import { readJson } from "../../store/files.ts";
import { checkFormat } from "../../store/format.ts";
import { locateProject } from "../../store/project.ts";
import { plural } from "../../text/plain.ts";

type Glance = { state: "ok"; active: number; review: number; stopsToday: number } | { state: "unused" | "unreadable" };

/** As of the last save, from two small files. It writes nothing, takes no lock and never reads standard input. */
export function glance(): Glance {
  try {
    const project = locateProject(process.cwd(), process.env);
    if (!checkFormat(project)) return { state: "unused" };
    const { active = 0, awaitingReview = 0 } = readJson<InstinctSummary>(instinctFiles(project).summary) ?? {};
    const stopsToday = readUsage(project).days[dayOf(Date.now())]?.stops ?? 0;
    return { state: "ok", active, review: awaitingReview, stopsToday };
  } catch {
    return { state: "unreadable" };
  }
}

export function statusLine(seen: Glance): string {
  if (seen.state !== "ok")
    return `ingrained: ${seen.state === "unused" ? "not used here yet" : "run ingrained doctor"}`;
  const { active, review, stopsToday } = seen;
  const parts = [
    plural(active, "instinct"),
    review && `${review} to review`,
    stopsToday && `${plural(stopsToday, "stop")} today`,
  ];
  return `ingrained: ${parts.filter(Boolean).join(" · ")}`;
}
