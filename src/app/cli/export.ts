import { writeFileSync } from "node:fs";
import { codeOf, messageOf, UserError } from "../../model/problem.ts";
import { plain, print, show } from "../../terminal/terminal.ts";
import { viewedWorkspace } from "../../terminal/workspace.ts";
import { plural } from "../../text/plain.ts";
import { exportRecords } from "../import/records.ts";

export async function exportAll(file: string | undefined, options: { json?: boolean }): Promise<void> {
  const records = await exportRecords(await viewedWorkspace());
  const text = options.json
    ? JSON.stringify(records, null, 2)
    : records.map((record) => JSON.stringify(record)).join("\n");
  if (!file) return print(text);
  try {
    writeFileSync(file, text && `${text}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    const causes: Record<string, string> = { EEXIST: "it already exists", ENOENT: "its folder does not exist" };
    throw new UserError(
      `Could not write ${file}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}.`,
      "Name a new file in a folder that exists.",
    );
  }
  show({ file, records: records.length }, options, () =>
    plain(`Wrote ${plural(records.length, "record")} to ${file}. They hold your own words, so keep the file private.`),
  );
}
