import { messageOf, UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { breakLines, colors, plain, print } from "../../terminal/terminal.ts";
import { oneLine } from "../../text/plain.ts";
import type { Decision, Item } from "../report/queue.ts";
import { decide } from "../report/review.ts";

export interface Keyboard {
  /** What one key sent. A paste or an arrow key arrives as several characters. */
  key(): Promise<string>;
  /** Undefined when the user backs out. */
  edit(wording: string): Promise<string | undefined>;
}

export const keyboard: Keyboard = {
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

const KEYS: Record<Choice, { key: string; label: string }> = {
  accept: { key: "a", label: "accept" },
  edit: { key: "e", label: "edit" },
  reject: { key: "r", label: "reject" },
  share: { key: "t", label: "share with team" },
  skip: { key: "s", label: "skip" },
  quit: { key: "q", label: "quit" },
};
/** Escape, Ctrl-C and Ctrl-D. */
const LEAVING = ["\x1b", "\x03", "\x04"];

async function ask({ decisions }: Item, keyboard: Keyboard): Promise<Choice> {
  const choices: Choice[] = [...decisions, "skip", "quit"];
  print(`  ${choices.map((choice) => `${colors.cyan(`[${KEYS[choice].key}]`)} ${KEYS[choice].label}`).join("  ")}`);
  for (;;) {
    const sent = (await keyboard.key()).toLowerCase();
    const choice = LEAVING.includes(sent) ? "quit" : choices.find((each) => KEYS[each].key === sent);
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
export function wrapped(text: string, indent: string, longest = LONGEST.text): string {
  const width = Math.max(20, Math.min(process.stdout.columns || 80, 100) - indent.length - 1);
  const lines = breakLines(plain(oneLine(text, longest)), width);
  return lines.map((line) => indent + line).join("\n");
}

export function renderItem({ id, kind, text, why, evidence }: Item, position = ""): string {
  return [
    `${position}${colors.cyan(kind)} ${colors.dim(oneLine(plain(id), 80))}`,
    colors.bold(wrapped(text, "  ")),
    wrapped(why, "  "),
    ...evidence.map((line) => colors.dim(wrapped(line, "    ", LONGEST.evidence).replace("    ", "  - "))),
  ].join("\n");
}
