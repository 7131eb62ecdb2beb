import { expect, onTestFinished, test, vi } from "vitest";
import { Cancelled, confirm, table } from "../../src/terminal/terminal.ts";

vi.mock("@clack/prompts", () => ({ confirm: async () => Symbol("cancel") }));

function inTerminal(columns: number) {
  for (const stream of [process.stdin, process.stdout] as unknown as NodeJS.WriteStream[]) {
    const before = { isTTY: stream.isTTY, columns: stream.columns };
    Object.assign(stream, { isTTY: true, columns });
    onTestFinished(() => void Object.assign(stream, before));
  }
}

test("Ctrl-C at a question ends the command, and does not count as a no", async () => {
  inTerminal(80);
  await expect(confirm("Make it a team rule?", {})).rejects.toBeInstanceOf(Cancelled);
});

test("a table's last column wraps at spaces within the terminal", () => {
  inTerminal(30);
  expect(
    table(["id", "rule"], [["1a2b", "Never touch the migrations folder"]])
      .split("\n")
      .slice(1),
  ).toEqual(["1a2b  Never touch the", "      migrations folder"]);
});
