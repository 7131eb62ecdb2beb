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
import { EFFECTS, forceOf, isInForce, NOT_A_SKILL } from "../../features/rules/instincts/life-cycle.ts";
import { findInstinct, shortId } from "../../features/rules/instincts/lookup.ts";
import { shareInstinct } from "../../features/rules/team/writing.ts";
import { messageOf, UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { shownPath } from "../../store/paths.ts";
import {
  breakLines,
  colors,
  confirm,
  EXIT,
  isInteractive,
  plain,
  print,
  show,
  UsageError,
  warn,
} from "../../terminal/terminal.ts";
import { currentWorkspace, viewedWorkspace } from "../../terminal/workspace.ts";
import { oneLine, plural } from "../../text/plain.ts";
import { type Decision, type Item, queueOf } from "../report/queue.ts";
import { openSources, wantedPromotions } from "../report/sources.ts";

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
async function decide(opened: Workspace, item: Item, decision: Decision, text = ""): Promise<string> {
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

export interface Keyboard {
  /** What one key sent. A paste or an arrow key arrives as several characters. */
  key(): Promise<string>;
  /** Undefined when the user backs out. */
  edit(wording: string): Promise<string | undefined>;
}

const keyboard: Keyboard = {
  key: () =>
    new Promise((resolve) => {
      const { stdin } = process;
      function finish(sent: Buffer | string = "q"): void {
        stdin.off("data", finish).off("end", finish).setRawMode(false).pause();
        resolve(sent.toString());
      }
      stdin.setRawMode(true).on("data", finish).on("end", finish).resume();
    }),
  async edit(initialValue) {
    const { text } = await import("@clack/prompts");
    const answer = await text({ message: "Reword it (Esc leaves it as it is)", initialValue });
    return typeof answer === "string" ? answer : undefined;
  },
};

type Choice = Decision | "skip" | "quit";

const KEYS: Record<Choice, string> = { accept: "a", edit: "e", reject: "r", share: "t", skip: "s", quit: "q" };
/** Escape, Ctrl-C and Ctrl-D. */
const LEAVING = ["\x1b", "\x03", "\x04"];

async function ask({ decisions }: Item, keyboard: Keyboard): Promise<Choice> {
  const choices: Choice[] = [...decisions, "skip", "quit"];
  const label = (choice: Choice) => (choice === "share" ? "share with team" : choice);
  print(`  ${choices.map((choice) => `${colors.cyan(`[${KEYS[choice]}]`)} ${label(choice)}`).join("  ")}`);
  for (;;) {
    const sent = (await keyboard.key()).toLowerCase();
    const choice = LEAVING.includes(sent) ? "quit" : choices.find((each) => KEYS[each] === sent);
    if (choice) return choice;
  }
}

/** Returns whether anything changed. */
async function carryOut(workspace: Workspace, item: Item, decision: Decision, keyboard: Keyboard): Promise<boolean> {
  const shown = plain(item.text).replace(/\s+/g, " ");
  const text = decision === "edit" ? await keyboard.edit(shown) : "";
  if (decision === "edit" && (!text?.trim() || text === shown)) return false;
  try {
    print(colors.green(wrapped(await decide(workspace, item, decision, text), "  ")));
    return true;
  } catch (error) {
    print(colors.red(wrapped(`${messageOf(error)} ${(error instanceof UserError && error.fix) || ""}`, "  ")));
    return false;
  }
}

/** The queue is read again after each change, since one decision can settle or raise another. */
export async function walkQueue(workspace: Workspace, readQueue: () => Promise<Item[]>, keyboard: Keyboard) {
  const keyOf = (item: Item) => `${item.kind === "memory" ? item.scope : item.kind} ${item.id}`;
  const passed = new Set<string>();
  let queue = await readQueue();
  for (;;) {
    const [item, ...rest] = queue.filter((each) => !passed.has(keyOf(each)));
    if (!item) break;
    print(`\n${renderItem(item, `${passed.size + 1}/${passed.size + 1 + rest.length} `)}`);
    const choice = await ask(item, keyboard);
    if (choice === "quit") break;
    if (choice === "skip") passed.add(keyOf(item));
    else if (await carryOut(workspace, item, choice, keyboard)) {
      queue = await readQueue();
      // A reworded candidate still awaits its decision.
      if (choice !== "edit" || !queue.some((each) => keyOf(each) === keyOf(item))) passed.add(keyOf(item));
    }
  }
  print(`\n${queue.length ? `${queue.length} left for another time.` : "Nothing is left to review."}`);
}

const LONGEST = { text: 2000, evidence: 400 };

/** Breaks at spaces. Every line is indented, so that stored text cannot pass for a heading or a prompt. */
function wrapped(text: string, indent: string, longest = LONGEST.text): string {
  const width = Math.max(20, Math.min(process.stdout.columns || 80, 100) - indent.length - 1);
  const lines = breakLines(plain(oneLine(text, longest)), width);
  return lines.map((line) => indent + line).join("\n");
}

function renderItem({ id, kind, text, why, evidence }: Item, position = ""): string {
  return [
    `${position}${colors.cyan(kind)} ${colors.dim(oneLine(plain(id), 80))}`,
    colors.bold(wrapped(text, "  ")),
    wrapped(why, "  "),
    ...evidence.map((line) => colors.dim(wrapped(line, "    ", LONGEST.evidence).replace("    ", "  - "))),
  ].join("\n");
}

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
  const idOf = (item: Item) => ("instinct" in item ? item.instinct : item.id).toLowerCase();
  const namesOf = (item: Item) => ("instinct" in item ? [idOf(item), idOf(item).replace(/^inst-/, "")] : [idOf(item)]);
  const exact = queue.filter((item) => namesOf(item).includes(wanted));
  const found = exact.length
    ? exact
    : queue.filter((item) => wanted && namesOf(item).some((id) => id.startsWith(wanted)));
  const distinct = new Set(found.map(idOf)).size;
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
