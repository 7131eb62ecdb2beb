import { isKnown, type SimpleCommand } from "../../model/command.ts";
import { readGit } from "../git.ts";
import { isFlag, readOptions } from "../options.ts";
import { type Inner, resolveIn, type Scope, unknownWord } from "../scope.ts";
import { isIn } from "../word-list.ts";
import { unwrapFd, unwrapFind, unwrapParallel, unwrapXargs } from "./feeders.ts";
import { unwrapInterpreter, unwrapShell, unwrapWindowsShell } from "./interpreters.ts";
import { unwrapPackageManager, unwrapScriptRunner } from "./packages.ts";
import { unwrapPrefix } from "./prefixes.ts";
import { unwrapContainer, unwrapHosting, unwrapKubectl, unwrapSsh } from "./remote.ts";

const DEEPEST_SUBMODULE = 5;
const MOST_SUBMODULES = 100;

/** The commands that git runs for its caller: in each submodule, after each commit of a rebase, or as an alias given on the spot. */
function unwrapGit(command: SimpleCommand, scope: Scope): Inner[] {
  const git = readGit(command);
  if (!git) return [];
  const { subcommand, words, folder } = git;
  if (subcommand === "rebase")
    return git.options.values("-x", "--exec").map(({ text }) => ({ runs: text, within: { cwd: folder } }));
  const each = words.findIndex(({ text }) => !isFlag(text));
  if (subcommand === "submodule" && words[each]?.text === "foreach") {
    const options = readOptions(words.slice(each + 1), "", { leading: true });
    const runs = options.operands.map(({ text }) => text).join(" ");
    const { disk } = scope.run;
    const within = (outer: string, depth: number): string[] =>
      (disk?.submodulesAt(outer) ?? []).flatMap((inner) => [inner, ...(depth ? within(inner, depth - 1) : [])]);
    const known =
      command.remote || !isKnown(folder) ? [] : within(folder, options.has("--recursive") ? DEEPEST_SUBMODULE : 0);
    const places = known.length && known.length <= MOST_SUBMODULES ? known : [resolveIn(folder, unknownWord().text)];
    return places.map((cwd) => ({ runs, within: { cwd } }));
  }
  const alias = command.args.find((arg) => arg.startsWith(`alias.${subcommand}=`))?.replace(/^[^=]*=/, "");
  return alias ? [{ runs: alias.startsWith("!") ? alias.slice(1) : `git ${alias}`, within: { cwd: folder } }] : [];
}

type Unwrap = (command: SimpleCommand, scope: Scope) => Inner[];

const unwrapBun: Unwrap = (command, scope) => [
  ...(unwrapInterpreter(command, scope) ?? []),
  ...unwrapPackageManager(command, scope),
];

const FAMILIES: [programs: string, unwrap: Unwrap][] = [
  ["sh bash zsh dash ksh ash fish source .", unwrapShell],
  ["pwsh powershell cmd", unwrapWindowsShell],
  ["npm pnpm yarn", unwrapPackageManager],
  ["bun", unwrapBun],
  ["run-s run-p npm-run-all npm-run-all2 concurrently", unwrapScriptRunner],
  ["git", unwrapGit],
  ["xargs", unwrapXargs],
  ["parallel", unwrapParallel],
  ["find gfind", unwrapFind],
  ["fd fdfind", unwrapFd],
  ["ssh", unwrapSsh],
  ["docker podman nerdctl docker-compose podman-compose", unwrapContainer],
  ["kubectl oc", unwrapKubectl],
  ["heroku fly flyctl gcloud vagrant", unwrapHosting],
];

/** What a command runs in turn. */
export function innerCommands(command: SimpleCommand, scope: Scope): Inner[] {
  if (command.program === "node" && command.args[0] === "--run") return unwrapScriptRunner(command, scope);
  const family = FAMILIES.find(([programs]) => isIn(programs, command.program));
  return family?.[1](command, scope) ?? unwrapPrefix(command) ?? unwrapInterpreter(command, scope) ?? [];
}
