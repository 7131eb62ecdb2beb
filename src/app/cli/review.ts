import { messageOf, UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { confirm, EXIT, isInteractive, plain, print, show, UsageError, warn } from "../../terminal/terminal.ts";
import { currentWorkspace, viewedWorkspace } from "../../terminal/workspace.ts";
import { plural } from "../../text/plain.ts";
import { type Decision, type Item, queueOf } from "../report/queue.ts";
import { openSources } from "../report/sources.ts";
import { keyboard, renderItem, walkQueue } from "./review-keys.ts";

interface Options {
  kind?: Item["kind"];
  all?: boolean;
  yes?: boolean;
  json?: boolean;
}

const EMPTY = "Nothing awaits review.";

function renderQueue(queue: readonly Item[]): string {
  if (!queue.length) return EMPTY;
  const advice = "Run `ingrained review` in a terminal, or `ingrained review accept|reject ID…`.";
  return [...queue.map((item) => renderItem(item)), advice].join("\n\n");
}

/** By an id or the start of one. The same memory may stand in several files, so one id can mean several items. */
function itemsNamed(queue: readonly Item[], given: string): Item[] {
  const wanted = given.trim().toLowerCase();
  const namesOf = (item: Item) =>
    ("instinct" in item ? [item.instinct, item.instinct.replace(/^inst-/, "")] : [item.id]).map((id) =>
      id.toLowerCase(),
    );
  const exact = queue.filter((item) => namesOf(item).includes(wanted));
  const found = exact.length
    ? exact
    : queue.filter((item) => wanted && namesOf(item).some((id) => id.startsWith(wanted)));
  const distinct = new Set(found.map((item) => namesOf(item)[0])).size;
  if (distinct === 1) return found;
  throw new UserError(
    distinct ? `More than one id starts with ${given}.` : `Nothing with the id ${given} awaits review.`,
    "Nothing was changed. `ingrained review --json` lists the ids.",
  );
}

async function choose(queue: Item[], decision: Decision, ids: string[], options: Options): Promise<Item[]> {
  if (Boolean(options.all) === ids.length > 0)
    throw new UsageError(`Say what to ${decision}.`, "Give either ids, or --all.");
  if (!options.all) return [...new Set(ids.flatMap((id) => itemsNamed(queue, id)))];
  const items = queue.filter(({ decisions }) => decisions.includes(decision));
  return items.length && (await confirm(`Really ${decision} ${plural(items.length, "item")}?`, options)) ? items : [];
}

/** One item's failure does not hold up the others. */
async function decideEach(workspace: Workspace, items: Item[], decision: Decision, options: Options): Promise<void> {
  const { decide } = await import("../report/review.ts");
  const results: { id: string; ok: boolean; message: string }[] = [];
  for (const item of items) {
    try {
      results.push({ id: item.id, ok: true, message: await decide(workspace, item, decision) });
    } catch (error) {
      results.push({ id: item.id, ok: false, message: messageOf(error) });
      process.exitCode = EXIT.failed;
    }
  }
  show(results, options, () =>
    plain(results.map(({ id, message }) => `${id}: ${message}`).join("\n") || "Nothing was changed."),
  );
}

export async function review(decision: Decision | undefined, ids: string[], options: Options): Promise<void> {
  const onlyLists = !decision && (options.json || options.yes || !isInteractive());
  const workspace = await (onlyLists ? viewedWorkspace() : currentWorkspace());
  const warned = new Set<string>();
  async function readQueue(): Promise<Item[]> {
    const sources = await openSources({ ...workspace, now: Date.now() });
    const queue = await queueOf(sources);
    for (const problem of sources.problems) {
      if (!warned.has(problem)) warn(`warning: ${problem}`);
      warned.add(problem);
    }
    return queue.filter(({ kind }) => kind === (options.kind ?? kind));
  }

  const queue = await readQueue();
  if (decision) return decideEach(workspace, await choose(queue, decision, ids, options), decision, options);
  if (options.all) throw new UsageError("--all needs a decision.", "For example: ingrained review accept --all");
  if (options.yes && queue.length)
    warn("--yes by itself decides nothing. To accept all of these: ingrained review accept --all --yes");
  if (onlyLists) return show(queue, options, renderQueue);
  if (!queue.length) return print(EMPTY);
  await walkQueue(workspace, readQueue, keyboard);
}
