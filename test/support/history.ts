import { resultEntry } from "../../src/app/import/replay.ts";
import type { Outcome, ToolCall } from "../../src/model/event.ts";
import { locateProject } from "../../src/store/project.ts";

export const ROOT = "/nowhere/code/app";
const project = locateProject(ROOT, { HOME: "/nowhere" });

function finished(call: ToolCall, outcome: Outcome, output: string, cwd = ROOT) {
  return resultEntry(project, {
    host: "claude",
    session: "s",
    cwd,
    hook: "post-tool-use",
    id: "c",
    call,
    result: { outcome, output },
  });
}

/** Journal entries as the hooks would write them. `outcome` is the host's word, from the exit code. */
export const ran = (command: string, output = "", outcome: Outcome = "success", cwd = ROOT) =>
  finished({ kind: "shell", command, dialect: "posix" }, outcome, output, cwd);
export const failed = (command: string, output: string) => ran(command, output, "failure");
export const edited = (path: string) =>
  finished({ kind: "edit", changes: [{ op: "edit", path: `${ROOT}/${path}`, text: "" }] }, "success", "");
export const prompted = (text = "Go on.") => ({ type: "prompt", text });

/** One second apart. */
export const history = (...entries) => entries.flat().map((entry, index) => ({ at: index * 1000, ...entry }));
