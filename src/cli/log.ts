import { clip } from "../model/text.ts";
import { minuteOf } from "../model/time.ts";
import { readAudit } from "../store/logs.ts";
import { redactRecord } from "../store/redact.ts";
import { show, table } from "./terminal.ts";
import { currentWorkspace } from "./workspace.ts";

export async function showLog(options: { limit: number; json?: boolean }): Promise<void> {
  const { project } = await currentWorkspace({ dryRun: true });
  show(readAudit(project).slice(-options.limit).map(redactRecord), options, (records) => {
    const rows = records.map(({ at, type, summary, code }) => [
      minuteOf(at),
      type,
      String(code ?? ""),
      clip(summary, 300),
    ]);
    return rows.length ? table(["when", "type", "code", "what"], rows) : "Nothing has been stopped or noted yet.";
  });
}
