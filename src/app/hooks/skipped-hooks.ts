import type { Host } from "../../hosts/host.ts";
import { hookSettingsFiles } from "../../hosts/index.ts";
import type { Hook } from "../../model/event.ts";
import type { HookContext } from "../../session/context.ts";
import { stampOf } from "../../store/cache.ts";
import { readRange, statOf, writePrivate } from "../../store/files.ts";
import { prepareState } from "../../store/format.ts";
import { sessionFile } from "../../store/journal.ts";
import { below } from "../../store/paths.ts";

/** A host that asks for trust in each handler skips the others without a word. So one that does run says which. */
export async function tellOfSkippedHooks(context: HookContext, host: Host): Promise<void> {
  const { project, env, event } = context;
  if (!host.trust || event.hook === "session-end" || context.dryRun) return;
  // A tool's hook has no time to spare, so it looks only when it is the first of its session.
  if ("call" in event && statOf(sessionFile(project, event.session, "jsonl"))) return;
  // A headless run shows no notice, so it must not use up the one for the user's screen.
  const file = below(project.personal, "told", context.isHeadless() ? "skipped-hooks-headless" : "skipped-hooks");
  const [seen, told] = readRange(file, 0).toString().split("\n");
  const stamp = hookSettingsFiles(project.root, project.home, env).map(stampOf).join();
  if (stamp === seen) return;

  const events = await (await import("../install/host-setup.ts")).skippedEvents(project, env, host);
  const isSkipped = (hook: Hook) => host.events[hook].some((name) => events.includes(name));
  // If the files say that this very hook is skipped, the host was told to pass over trust.
  const skipped = isSkipped(event.hook) ? "" : events.join(", ");
  prepareState(project);
  writePrivate(file, `${stamp}\n${skipped}\n`);
  if (!skipped || skipped === told) return;
  const state = isSkipped("pre-tool-use") ? "Ingrained's guard is off" : "Ingrained is partly off";
  const notice = `${state}: ${host.title} skips its hooks for ${skipped}. Trust them and switch them on ${host.trust.where}.`;
  context.tell(notice);
  if (context.isHeadless()) context.say({ text: `Tell the user: ${notice}`, rank: "guard" });
}
