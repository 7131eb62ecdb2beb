import { HOST_EVENTS } from "../../hosts/events.ts";
import { hookSettingsFiles } from "../../hosts/hook-files.ts";
import type { HookContext } from "../../session/context.ts";
import { stampOf } from "../../store/cache.ts";
import { readRange, statOf, writePrivate } from "../../store/files.ts";
import { prepareState } from "../../store/format.ts";
import { sessionFile } from "../../store/journal.ts";
import { below } from "../../store/paths.ts";

/** Codex trusts each handler on its own, and skips the others without a word. So one that does run says which. */
export async function tellOfSkippedHooks(context: HookContext): Promise<void> {
  const { project, env, event } = context;
  if (event.hook === "session-end" || context.dryRun) return;
  // A tool's hook has no time to spare, so it looks only when it is the first of its session.
  if ("call" in event && statOf(sessionFile(project, event.session, "jsonl"))) return;
  // `codex exec` shows no notice, so it must not use up the one for the user's screen.
  const file = below(project.personal, "told", context.isHeadless() ? "skipped-hooks-headless" : "skipped-hooks");
  const [seen, told] = readRange(file, 0).toString().split("\n");
  const stamp = hookSettingsFiles(project.root, project.home, env).map(stampOf).join();
  if (stamp === seen) return;

  const events = (await import("../install/host-setup.ts")).skippedByCodex(project, env);
  // If the files say that this very hook is skipped, Codex was told to pass over trust.
  const skipped = events.includes(HOST_EVENTS[event.hook].names[0]) ? "" : events.join(", ");
  prepareState(project);
  writePrivate(file, `${stamp}\n${skipped}\n`);
  if (!skipped || skipped === told) return;
  const state = events.includes("PreToolUse") ? "Ingrained's guard is off" : "Ingrained is partly off";
  const notice = `${state}: Codex skips its hooks for ${skipped}. Trust them and switch them on under /hooks in Codex.`;
  context.tell(notice);
  if (context.isHeadless()) context.say({ text: `Tell the user: ${notice}`, rank: "guard" });
}
