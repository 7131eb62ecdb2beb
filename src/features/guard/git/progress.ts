import type { Word } from "../../../model/command.ts";
import { branchSwitch, type GitCall, pathspecCovers, pushTargets } from "../../../shell/git.ts";
import type { Options } from "../../../shell/options.ts";
import type { Change } from "../../../store/checkout.ts";
import type { Covers, Weighing } from "../context.ts";

/** The branch that will be checked out by then. */
export function branchAt(root: string, { switchedTo, checkout }: Weighing): string | undefined {
  return switchedTo.get(root) ?? checkout.branch(root);
}

/** The changes in these states, and under these pathspecs if there are any. Those of a submodule or another worktree are not git's to save here. */
function changesIn(states: Change["state"][], specs: Word[], folder: string, { checkout }: Weighing): Covers {
  return (path, change) =>
    change !== undefined &&
    checkout.rootOf(path) === checkout.rootOf(folder) &&
    states.includes(change.state) &&
    (!specs.length || specs.some((spec) => pathspecCovers(spec, folder, path)));
}

function stashedStates(options: Options): Change["state"][] {
  if (options.has("-a", "--all")) return ["tracked", "untracked", "ignored"];
  return options.has("-u", "--include-untracked") ? ["tracked", "untracked"] : ["tracked"];
}

function noteCommit(options: Options, folder: string, weighing: Weighing): void {
  const takesUnstaged = options.operands[0]?.text || options.has("-a", "--all");
  const committed: Covers[] = [
    ...weighing.staged,
    changesIn(takesUnstaged ? ["tracked"] : [], options.operands, folder, weighing),
    (path, change) => changesIn(["tracked"], [], folder, weighing)(path, change) && !change?.unstaged,
  ];
  weighing.secured.push({ by: "commit", covers: (path, change) => committed.some((covers) => covers(path, change)) });
}

/** A patch that is saved to a file is a copy of the changes. */
function noteDiff(options: Options, folder: string, weighing: Weighing): void {
  const { redirects } = weighing.command;
  const isSaved = redirects.some(({ op, target }) => op === "write" && !target.text.startsWith("/dev/"));
  const isPatch = !options.has("--stat", "--name-only", "--name-status", "--numstat", "--cached", "--staged");
  const paths = options.operands.filter(({ text }) => text !== "HEAD");
  if (isSaved && isPatch)
    weighing.secured.push({ by: "copy", covers: changesIn(["tracked"], paths, folder, weighing) });
}

function noteStash(options: Options, folder: string, weighing: Weighing): void {
  const action = options.separator === 0 ? "push" : (options.operands[0]?.text ?? "push");
  if (action === "pop" || action === "apply") {
    weighing.secured = weighing.secured.filter(({ by }) => by !== "stash");
    weighing.stash = action === "apply" ? "apply" : undefined;
  } else if (action === "push" || action === "save") {
    const paths = action === "push" ? options.operands.slice(options.separator ?? 1) : [];
    weighing.secured.push({ by: "stash", covers: changesIn(stashedStates(options), paths, folder, weighing) });
    weighing.stash = "push";
  }
}

function noteSwitch(call: GitCall, root: string, weighing: Weighing): void {
  const { to, isNew, start = branchAt(root, weighing) } = branchSwitch(call, weighing.checkout.stat) ?? {};
  if (to && isNew && start) weighing.keptTips.push({ by: to, tip: start });
  if (to) weighing.switchedTo.set(root, to);
}

/** Notes what a git command changes for the ones after it: which work is safe by then, and which branch and refs there are. */
export function noteProgress(call: GitCall, root: string, weighing: Weighing): void {
  const { subcommand, options, folder } = call;
  const [first, second] = options.operands.map(({ text }) => text);
  const current = () => branchAt(root, weighing) ?? "HEAD";
  switch (subcommand) {
    case "add": {
      const states: Change["state"][] = options.has("-u", "--update") ? ["tracked"] : ["tracked", "untracked"];
      weighing.staged.push(changesIn(states, options.operands, folder, weighing));
      break;
    }
    case "commit":
      noteCommit(options, folder, weighing);
      break;
    case "diff":
      noteDiff(options, folder, weighing);
      break;
    case "stash":
      noteStash(options, folder, weighing);
      break;
    case "checkout":
    case "switch":
      noteSwitch(call, root, weighing);
      break;
    case "merge":
      if (first) weighing.keptTips.push({ by: current(), tip: first });
      break;
    case "branch":
    case "tag":
      if (!first || options.has("-d", "-D", "--delete", "-l", "--list", "--contains", "--merged")) break;
      // A copy or a rename names the old branch first.
      if (second && subcommand === "branch" && options.has("-c", "-C", "-m", "-M", "--copy", "--move"))
        weighing.keptTips.push({ by: second, tip: first });
      else weighing.keptTips.push({ by: first, tip: second ?? current() });
      break;
    case "push":
      for (const { branch = "", deleted } of options.has("-n", "--dry-run") ? [] : pushTargets(call, current())) {
        if (deleted) weighing.goneRefs.push(`refs/remotes/${first ?? "origin"}/${branch}`);
        else weighing.keptTips.push({ by: `${first}/${branch}`, tip: branch });
      }
      break;
  }
}
