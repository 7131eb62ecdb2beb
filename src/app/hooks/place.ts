import type { HookContext } from "../../session/context.ts";
import { currentBranch } from "../../store/project.ts";

export function recordPlace({ project, event, record, mode }: HookContext): void {
  record({
    type: "place",
    host: event.host,
    root: project.root,
    branch: currentBranch(project.repository),
    autonomous: mode() === "autonomous" || undefined,
  });
}
