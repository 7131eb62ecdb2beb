import { offerUndo } from "../../features/checkpoints/hooks/offer.ts";
import { checkpointInBackground } from "../../features/checkpoints/hooks/turn.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { memoryAtPrompt } from "../../features/memory/hooks.ts";
import { actOnRules, readForRules } from "../../features/rules/instincts/prompt.ts";
import { openTeamRules } from "../../features/rules/team/open.ts";
import { skillsAtPrompt } from "../../features/skills/prompt.ts";
import type { HookContext } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";
import { excerpt } from "../../text/redact.ts";
import { recordPlace } from "./place.ts";

export async function onUserPromptSubmit(context: HookContext<"user-prompt-submit">): Promise<void> {
  const { project, event } = context;
  if (event.typed) {
    recordPlace(context);
    const reading = await attempt(project, "instincts", () => readForRules(context));
    context.record({ type: "prompt", text: excerpt(event.typed, 8000), correction: reading?.correction || undefined });
    if (/allow /i.test(event.typed))
      await attempt(project, "approvals", async () =>
        (await import("../../session/approvals/allow.ts")).allowFromPrompt(context),
      );
    if (reading) await attempt(project, "instincts", () => actOnRules(context, reading));
    await attempt(project, "rules", () => openTeamRules(context, { thorough: true }));
    await attempt(project, "checkpoints", () => offerUndo(context));
    await attempt(project, "memory", () => memoryAtPrompt(context));
    await attempt(project, "skills", () => skillsAtPrompt(context));
    await attempt(project, "consult", () => suggestConsult(context));
  }
  await attempt(project, "checkpoints", () => checkpointInBackground(context));
}
