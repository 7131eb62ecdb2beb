import { offerUndo } from "../../features/checkpoints/hooks/offer.ts";
import { checkpointInBackground } from "../../features/checkpoints/hooks/turn.ts";
import { suggestConsult } from "../../features/consult/hooks.ts";
import { memoryAtPrompt } from "../../features/memory/hooks.ts";
import { actOnRules, readForRules } from "../../features/rules/instincts/prompt.ts";
import { openTeamRules } from "../../features/rules/team/open.ts";
import { skillsAtPrompt } from "../../features/skills/prompt.ts";
import type { Moment } from "../../session/context.ts";
import { attempt } from "../../store/logs.ts";
import { excerpt } from "../../text/redact.ts";
import { recordPlace } from "./place.ts";

export async function onUserPromptSubmit(moment: Moment<"user-prompt-submit">): Promise<void> {
  const { project, event } = moment;
  if (event.typed) {
    recordPlace(moment);
    const reading = await attempt(project, "instincts", () => readForRules(moment));
    moment.record({ type: "prompt", text: excerpt(event.typed, 8000), correction: reading?.correction || undefined });
    if (/allow /i.test(event.typed))
      await attempt(project, "approvals", async () =>
        (await import("../../session/approvals/allow.ts")).allowFromPrompt(moment),
      );
    if (reading) await attempt(project, "instincts", () => actOnRules(moment, reading));
    await attempt(project, "rules", () => openTeamRules(moment, { thorough: true }));
    await attempt(project, "checkpoints", () => offerUndo(moment));
    await attempt(project, "memory", () => memoryAtPrompt(moment));
    await attempt(project, "skills", () => skillsAtPrompt(moment));
    await attempt(project, "consult", () => suggestConsult(moment));
  }
  await attempt(project, "checkpoints", () => checkpointInBackground(moment));
}
