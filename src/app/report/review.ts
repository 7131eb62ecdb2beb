import { scopeFile } from "../../features/memory/file/places.ts";
import { archiveMemory, confirmMemory, editMemory } from "../../features/memory/revise.ts";
import {
  acceptInstinct,
  changeInstinct,
  currentInstincts,
  editInstinct,
  rejectInstinct,
} from "../../features/rules/instincts/decide.ts";
import { promote } from "../../features/rules/instincts/evolve.ts";
import { forceOf, isInForce, NOT_A_SKILL } from "../../features/rules/instincts/life-cycle.ts";
import { findInstinct, shortId } from "../../features/rules/instincts/lookup.ts";
import { shareInstinct } from "../../features/rules/team/writing.ts";
import { UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { shownPath } from "../../store/paths.ts";
import type { Decision, Item } from "./queue.ts";
import { wantedPromotions } from "./sources.ts";

const EFFECTS: Record<ReturnType<typeof forceOf>, string> = {
  stops: "A call that breaks it is stopped.",
  asks: "You are asked before a call that breaks it.",
  reminds: "The agent is reminded when it applies.",
  hints: "The agent is told when it applies.",
  briefs: "The agent is told at the start of each session.",
};

async function decideInstinct(workspace: Workspace, id: string, decision: Decision, text: string): Promise<string> {
  const instinct = findInstinct(await currentInstincts(workspace), id);
  if (decision === "edit") {
    await editInstinct(workspace, instinct, { behavior: text });
    return "Reworded.";
  }
  if (decision === "reject") {
    await rejectInstinct(workspace, instinct);
    return `Rejected. \`ingrained instincts restore ${shortId(instinct)}\` takes that back.`;
  }
  const accepted = await acceptInstinct(workspace, instinct);
  if (!isInForce(accepted))
    throw new UserError(`It is not in force: ${accepted.review ?? `it is ${accepted.status}`}.`);
  if (decision === "accept") return `Accepted. ${EFFECTS[forceOf(accepted)]}`;
  const file = await shareInstinct(workspace, accepted);
  return `Accepted, and wrote ${shownPath(workspace.project, file)}. Commit it to share it.`;
}

async function decidePromotion(workspace: Workspace, name: string, decision: Decision): Promise<string> {
  const promotions = await wantedPromotions(workspace, await currentInstincts(workspace));
  const promotion = promotions.find((each) => each.name === name);
  if (!promotion) throw new UserError(`${name} is no longer ready to promote.`);
  if (decision === "accept") return `Wrote ${(await promote(workspace, promotion)).join(" and ")}.`;
  for (const instinct of promotion.instincts) {
    const tags = [...instinct.tags, NOT_A_SKILL];
    await changeInstinct(workspace, instinct, { tags }, "the user declined to make it a skill");
  }
  return "It stays an instinct. `ingrained evolve` can still promote it.";
}

/** Carries out the user's decision, and says what came of it. `text` is an edit's new wording. */
export async function decide(opened: Workspace, item: Item, decision: Decision, text = ""): Promise<string> {
  if (!item.decisions.includes(decision))
    throw new UserError(`${item.why} You can ${item.decisions.join(" or ")} it, not ${decision} it.`);
  // The user may have thought it over for a while, and a save orders changes by their time.
  const workspace = { ...opened, now: Date.now() };
  if (item.kind === "promotion") return decidePromotion(workspace, item.id, decision);
  if (item.kind !== "memory") return decideInstinct(workspace, item.instinct, decision, text);
  const file = scopeFile(workspace.project, item.scope);
  if (decision === "reject") return archiveMemory(workspace, item.id, file);
  return decision === "edit" ? editMemory(workspace, item.id, text, [file]) : confirmMemory(workspace, item.id, [file]);
}
