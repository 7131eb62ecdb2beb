import { createColors } from "picocolors";
import { UserError } from "../model/problem.ts";
import type { TeamFileChange } from "../store/team-addition.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, cancelled: 130 } as const;

/** A command line that the parser lets through, but that lacks something. */
export class UsageError extends UserError {}

/** Ctrl-C or Esc at a question. It ends the command, where "no" would go on to the next question. */
export class Cancelled extends Error {}

const NARROWEST_COLUMN = 20;

export const colors = createColors(
  Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb",
);

/** Shows control and direction characters as escapes, so that stored text cannot drive the terminal. Apply it before colours. */
export function plain(text: string): string {
  const escaped = (character: string) => `\\u{${character.charCodeAt(0).toString(16)}}`;
  return text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, escaped);
}

export function print(text: string): void {
  if (text) process.stdout.write(`${text}\n`);
}

export function warn(text: string): void {
  if (text) process.stderr.write(`${plain(text)}\n`);
}

/** Prints data as JSON under `--json`, and otherwise as `render` words it. */
export function show<T>(data: T, { json }: { json?: boolean }, render: (data: T) => string): void {
  print(json ? JSON.stringify(data, null, 2) : render(data));
}

/** Breaks one line of text at spaces, and inside a word only if that is too long. */
export function breakLines(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, "gu")) ?? [];
}

/** Aligned columns under a dim header. Cells are made plain. In a terminal the last wraps within its column, if there is room. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => plain(cell).replace(/\s+/g, " ")));
  const widths = header.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const [head = "", ...body] = cells.map((row) => {
    const padded = row.map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `);
    const start = padded.slice(0, -1).join("");
    const last = row.at(-1) ?? "";
    const room = (process.stdout.columns ?? 0) - start.length;
    const lines = room < NARROWEST_COLUMN ? [last] : breakLines(last, room);
    return (start + lines.join(`\n${" ".repeat(start.length)}`)).trimEnd();
  });
  return [colors.dim(head), ...body].join("\n");
}

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Without a terminal nobody can answer, so only `--yes` goes on. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<boolean> {
  if (yes) return true;
  if (!isInteractive())
    throw new UserError(`There is no terminal to ask: ${question}`, "Run it again with --yes to go ahead.");
  const answer = await (await import("@clack/prompts")).confirm({ message: plain(question), initialValue: false });
  if (typeof answer !== "boolean") throw new Cancelled();
  return answer;
}

export function describeTeamFiles(changes: readonly TeamFileChange[]): string {
  const reason = " (it differs from the bundled one; delete it to get that)";
  return changes.map(({ file, action }) => `${action.padEnd(9)} ${file}${action === "kept" ? reason : ""}`).join("\n");
}

/** Reads an option's value. */
export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new UsageError("Give a whole number above 0.");
  return Number(text);
}
