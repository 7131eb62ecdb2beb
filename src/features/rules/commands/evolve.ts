import { UserError } from "../../../model/problem.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { confirm, isInteractive, plain, print, show, table, UsageError } from "../../../terminal/terminal.ts";
import { currentWorkspace } from "../../../terminal/workspace.ts";
import { clip, listSome, plural } from "../../../text/plain.ts";
import { currentInstincts } from "../instincts/decide.ts";
import { listPromotions, promote, revertPromotion } from "../instincts/evolve.ts";
import type { Instinct } from "../instincts/instinct.ts";
import { findInstinct } from "../instincts/lookup.ts";
import { type Promotion, skillText } from "../instincts/promotion.ts";

interface Options {
  revert?: boolean;
  yes?: boolean;
  json?: boolean;
}

/** `given` is a skill's name or an instinct's id, and may be left out while only one skill was promoted. */
function skillToWithdraw(promoted: Instinct[], given: string | undefined): string {
  const names = [...new Set(promoted.flatMap(({ promoted_to_skill }) => promoted_to_skill ?? []))];
  const [first] = names;
  if (first === undefined) throw new UserError("No instinct has been promoted.");
  if (given) return names.includes(given) ? given : (findInstinct(promoted, given).promoted_to_skill ?? "");
  if (names.length > 1) throw new UsageError("Say which skill to withdraw.", `They are: ${listSome(names, 10)}.`);
  return first;
}

async function revert(workspace: Workspace, given: string | undefined, options: Options): Promise<void> {
  const promoted = (await currentInstincts(workspace)).filter(({ status }) => status === "promoted");
  const name = skillToWithdraw(promoted, given);
  if (!(await confirm(`Withdraw the skill ${name}?`, options))) return;
  const instincts = (await revertPromotion(workspace, name)).map(({ id }) => id);
  show({ skill: name, instincts }, options, () =>
    plain(`Withdrew ${name} into the archive, and deprecated ${plural(instincts.length, "instinct")}.`),
  );
}

function renderPromotions(promotions: readonly Promotion[]): string {
  if (!promotions.length) return "Nothing is ready. An instinct needs confidence 0.85, 5 applications and 4 successes.";
  const rows = promotions.flatMap(({ name, instincts }) =>
    instincts.map(({ confidence, times_applied, behavior }) => [
      name,
      confidence.toFixed(2),
      String(times_applied),
      clip(behavior, 80),
    ]),
  );
  return table(["skill", "conf.", "applied", "rule"], rows);
}

export async function evolve(given: string | undefined, options: Options): Promise<void> {
  const workspace = await currentWorkspace();
  if (options.revert) return revert(workspace, given, options);
  const all = await listPromotions(workspace);
  const wanted =
    given && !all.some(({ name }) => name === given)
      ? findInstinct(await currentInstincts(workspace), given).id
      : given;
  const promotions = all.filter(
    ({ name, instincts }) => !wanted || name === wanted || instincts.some(({ id }) => id === wanted),
  );
  if (!options.yes && (options.json || !isInteractive())) {
    const advice = promotions.length ? "\nRun it with --yes to write these skills." : "";
    return show(promotions, options, () => renderPromotions(promotions) + advice);
  }
  if (!options.json) print(renderPromotions(promotions));
  const written: (Promotion & { files: string[] })[] = [];
  for (const promotion of promotions) {
    if (!options.yes) print(plain(`\n${skillText(promotion)}`));
    if (await confirm(`Write the skill ${promotion.name}?`, options))
      written.push({ ...promotion, files: await promote(workspace, promotion) });
  }
  show(written, options, () => plain(written.map(({ files }) => `Wrote ${files.join(" and ")}.`).join("\n")));
}
