import { diffWithNow, type FileDiff } from "../../checkpoints/diff.ts";
import { findCheckpoint, summarise } from "../../checkpoints/lines.ts";
import { shown, under } from "../../checkpoints/raw-paths.ts";
import { openTimeline } from "../../checkpoints/timeline.ts";
import { redact } from "../../store/redact.ts";
import { colors, plain, show } from "../terminal.ts";
import { checkpointWorkspace, scopeOf } from "./scope.ts";
import { gapsOf, headingOf, itemise } from "./wording.ts";

const COLORS: Record<string, (line: string) => string> = { "+": colors.green, "-": colors.red, "@": colors.cyan };

function renderDiff({ path, since, patch, note }: FileDiff): string {
  const lines = patch ? plain(patch).split("\n") : [];
  const title = colors.bold(plain(`${path}: ${since} since${note ? `; ${note}` : ""}`));
  return ["", title, ...lines.map((line) => COLORS[line.charAt(0)]?.(line) ?? line)].join("\n");
}

export async function showCommand(id: string, paths: string[], options: { json?: boolean }): Promise<void> {
  const { project, config } = await checkpointWorkspace({ id, dryRun: true });
  const checkpoint = findCheckpoint(project, id);
  const inScope = under(paths.length ? scopeOf(project, paths) : [""]);
  const timeline = openTimeline(project, config.checkpoints);
  const { head, branch, files, staged, branches, stashes } = timeline.view(checkpoint).state;
  const data = {
    ...summarise(checkpoint),
    head,
    branch,
    files: files.filter(([path, version]) => version && inScope(path)).map(([path]) => shown(path)),
    staged: staged.filter(([path]) => inScope(path)).map(([path]) => shown(path)),
    branches: branches.map(([name, commit]) => ({ name, commit })),
    stashes: stashes.map(({ oid, message }) => ({ commit: oid, message: redact(message) })),
    diff: diffWithNow(timeline, checkpoint, inScope),
  };
  // A file made since is no part of the checkpoint, and its text would bury what is.
  const added = paths.length ? [] : data.diff.filter(({ since }) => since === "added");
  const section = (title: string, items: string[]) => (items.length ? [title, ...itemise(items)] : []);
  show(data, options, () =>
    [
      headingOf(data),
      ...section("Files that git did not hold:", data.files),
      ...section("Staged:", data.staged),
      ...section(
        "Branches:",
        data.branches.map(
          ({ name, commit }) => `${commit.slice(0, 7)} ${name}${name === branch ? " (checked out)" : ""}`,
        ),
      ),
      ...section(
        "Stashes:",
        data.stashes.map(({ commit, message }) => `${commit.slice(0, 7)} ${message}`),
      ),
      ...gapsOf(data),
      ...section(
        "Added since:",
        added.map(({ path }) => path),
      ),
      ...data.diff.filter((file) => !added.includes(file)).map(renderDiff),
      ...(data.diff.length ? [] : ["", "The files have not changed since."]),
    ].join("\n"),
  );
}
