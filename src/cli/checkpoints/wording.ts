import type { CheckpointSummary } from "../../checkpoints/lines.ts";
import { oneLine } from "../../model/text.ts";
import { dayOf } from "../../model/time.ts";
import { plain } from "../terminal.ts";

const MOST_LINES = 40;

export function timeOf(at: string): string {
  return `${dayOf(at)} ${new Date(at).toTimeString().slice(0, 8)}`;
}

export function sizeOf(bytes: number): string {
  return bytes < 1024 ** 2 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export function occasionOf({ trigger, subject }: CheckpointSummary): string {
  const text = oneLine(subject, 60);
  if (trigger === "stop") return "at the end of a turn";
  if (trigger === "noticed") return text ? `after \`${text}\`` : "between two calls";
  if (trigger === "prompt") return text ? `at the prompt "${text}"` : "at the start of a turn";
  return `${trigger === "restored" ? "after" : "before"} \`${text}\``;
}

export function headingOf(checkpoint: CheckpointSummary): string {
  return plain(`Checkpoint ${checkpoint.id}, taken ${timeOf(checkpoint.at)} ${occasionOf(checkpoint)}`);
}

/** Indented, one to a line, even where a file name holds a line break. */
export function itemise(items: readonly string[]): string[] {
  const lines = items.slice(0, MOST_LINES).map((item) => `  ${plain(item.replace(/\r?\n/g, "\\n"))}`);
  return items.length > MOST_LINES ? [...lines, `  and ${items.length - MOST_LINES} more (--json lists all)`] : lines;
}

export function gapsOf({ skipped, partial }: CheckpointSummary): string[] {
  return [
    ...(skipped.length
      ? ["Not in this checkpoint:", ...itemise(skipped.map(({ path, reason }) => `${path} ${reason}`))]
      : []),
    ...(partial ? ["This checkpoint covers only part of the worktree."] : []),
  ];
}
