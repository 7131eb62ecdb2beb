import { join } from "node:path";
import type { Act, Rule } from "../../../checks/rule.ts";
import type { Milestone } from "../../../checks/schema.ts";
import { isKnown, type SimpleCommand } from "../../../model/command.ts";
import type { ToolCall } from "../../../model/event.ts";
import type { Judgement } from "../../../session/judge.ts";
import { filesRead } from "../../../shell/file-effects.ts";
import { branchSwitch, pathspecCovers, readGit } from "../../../shell/git.ts";
import { resolveIn } from "../../../shell/scope.ts";
import type { Checkout } from "../../../store/checkout.ts";
import { isWithin } from "../../../store/paths.ts";
import { type Project, projectPath } from "../../../store/project.ts";
import type { Shards } from "../../../store/shards.ts";

function milestoneOf(command: SimpleCommand): Milestone | undefined {
  const { program, args } = command;
  if ((program === "gh" || program === "glab") && /^(?:pr|mr) (?:create|new)\b/.test(args.join(" "))) return "pr";
  const subcommand = readGit(command)?.subcommand;
  return subcommand === "commit" || subcommand === "push" ? subcommand : undefined;
}

/** What `git add` would stage, or `git commit` record. */
function committedBy(command: SimpleCommand, { root }: Project, checkout: Checkout): string[] {
  const git = readGit(command);
  if (!git || (git.subcommand !== "add" && git.subcommand !== "commit") || checkout.rootOf(git.folder) !== root)
    return [];
  const { options } = git;
  const named = (path: string) => options.operands.some((spec) => pathspecCovers(spec, git.folder, path));
  return checkout.changes(root, []).flatMap(({ path: name, state, staged }) => {
    const path = join(root, name);
    const isAdded =
      (state !== "ignored" || options.has("-f", "--force")) &&
      (options.operands.length ? named(path) : options.has("-A", "--all", "-u"));
    const isCommitted = state === "tracked" && (staged || options.has("-a", "--all") || named(path));
    return (git.subcommand === "add" ? isAdded : isCommitted) ? path : [];
  });
}

type FileAct = Omit<Extract<Act, { kind: "file" }>, "kind">;

function removedByGit(command: SimpleCommand): string[] {
  const git = readGit(command);
  if (!git || !["rm", "mv"].includes(git.subcommand) || git.options.has("--cached")) return [];
  return git.options.operands.map(({ text }) => resolveIn(git.folder, text));
}

/** `git rm` deletes too, and deleting a folder deletes what a rule names inside it. */
function alsoDeleted(
  { touches, checkout }: Judgement,
  local: readonly SimpleCommand[],
  named: () => string[],
): string[] {
  const byGit = local.flatMap(removedByGit);
  const gone = [...touches.flatMap(({ op, path }) => (op === "delete" ? path : [])), ...byGit];
  const inside = gone.length
    ? named().filter((path) => gone.some((folder) => isWithin(folder, path)) && checkout.stat(path))
    : [];
  return [...byGit, ...inside];
}

function pathsRead(call: ToolCall, local: readonly SimpleCommand[]): string[] {
  if (call.kind === "read") return [call.path];
  return local.flatMap((command) =>
    filesRead(command).flatMap(({ text }) =>
      text.startsWith("-") || !isKnown(text) ? [] : resolveIn(command.cwd, text),
    ),
  );
}

function commandActs(commands: readonly SimpleCommand[], checkout: Checkout): Act[] {
  let branch: string | undefined;
  return commands.flatMap((command) => {
    const name = command.remote ? undefined : milestoneOf(command);
    const acts: Act[] = [
      { kind: "command", command, branch },
      ...(name ? [{ kind: "milestone" as const, name, command, branch }] : []),
    ];
    const git = command.remote ? undefined : readGit(command);
    branch = (git && branchSwitch(git, checkout.stat)?.to) ?? branch;
    return acts;
  });
}

/** What a call would do, as rules see it. Acts that take work to find are left out unless some rule is about them. */
export function actsOf(judgement: Judgement, project: Project, sources: readonly Shards[]): Act[] {
  const { call, commands, touches, checkout } = judgement;
  // What a package script does inside is the project's own business, not the agent's choice.
  const typed = commands.filter(({ scripted }) => !scripted);
  const local = typed.filter(({ remote }) => !remote);
  const ifWanted = (op: FileAct["op"], find: () => string[]): FileAct[] =>
    sources.some((shards) => shards.has(`file ${op}`)) ? find().map((path) => ({ op, path })) : [];
  const protectedPaths = () =>
    sources
      .flatMap((shards) => shards.get<Rule[]>("file delete") ?? [])
      .flatMap(({ when }) => when.paths ?? [])
      .flatMap(({ base }) => (base ? join(project.root, base) : []));
  const files: FileAct[] = [
    ...touches,
    ...ifWanted("delete", () => alsoDeleted(judgement, local, protectedPaths)),
    ...ifWanted("read", () => pathsRead(call, local)),
    ...ifWanted("commit", () => local.flatMap((command) => committedBy(command, project, checkout))),
  ];
  return [
    ...commandActs(typed, checkout),
    ...files.map((file): Act => ({ ...file, kind: "file", path: projectPath(project, file.path) })),
  ];
}
