import { commandText, isKnown, type SimpleCommand } from "../../model/command.ts";
import type { Touch } from "../../model/finding.ts";
import { type FileEffect, fileEffects, inputFiles } from "../../shell/file-effects.ts";
import { readGit } from "../../shell/git.ts";
import { resolveIn } from "../../shell/scope.ts";
import { type Assessment, type GuardContext, startWeighing, type Weighing, zoneOf } from "./context.ts";
import { weighDestruction, weighRemote } from "./files/destroy.ts";
import { weighPermissions } from "./files/permissions.ts";
import { select } from "./files/selection.ts";
import { destinationsOf, weighTransfer } from "./files/transfer.ts";
import { weighGit } from "./git/weigh.ts";
import { selfEdit } from "./self-protection.ts";

const LAST_ARGUMENTS = 8;

/** The commands whose output goes into this one's: its pipeline, and the group that a bare redirection is for. */
function stagesOf(command: SimpleCommand): SimpleCommand[] {
  const stages: SimpleCommand[] = [];
  for (let stage: SimpleCommand | undefined = command; stage; stage = stage.pipedFrom)
    stages.push(stage, ...(stage.group ?? []));
  return stages;
}

/** What git shows of a file is its committed text, not what is on disk. */
const readsDisk = ({ program }: SimpleCommand) => program !== "git";

function filesNamed(stages: readonly SimpleCommand[], { checkout }: Weighing): string[] {
  return stages.flatMap((stage) =>
    [...stage.args, ...inputFiles(stage).map(({ text }) => text)]
      .slice(-LAST_ARGUMENTS)
      .filter((name) => name && name.length < 200 && !name.startsWith("-") && !name.includes("\n"))
      .map((name) => checkout.realPath(resolveIn(stage.cwd, name))),
  );
}

/**
 * The files that a command's output may be made from. `earlier` are those that were read in full before it began, into a file
 * or a variable: writing back over one of them is an edit. Writing over one that it reads itself empties that file first.
 */
export function sourcesOf(command: SimpleCommand, weighing: Weighing): { all: string[]; earlier: string[] } {
  const stages = stagesOf(command);
  const named = filesNamed(stages, weighing);
  const substituted = stages.flatMap(({ words }) => words.flatMap(({ from }) => (from ? stagesOf(from) : [])));
  const earlier = [
    ...named.flatMap((path) => weighing.made.get(path) ?? []),
    ...filesNamed(substituted.filter(readsDisk), weighing),
  ];
  return { all: [...filesNamed(stages.filter(readsDisk), weighing), ...earlier], earlier };
}

function touchesOf(effect: FileEffect, command: SimpleCommand, text: string, weighing: Weighing): Touch[] {
  const written = (path: string): Touch => ({
    path,
    op: weighing.checkout.stat(path) ? "edit" : "create",
    text,
  });
  if (effect.op === "move" || effect.op === "copy") {
    const gone = (path: string): Touch[] => (effect.op === "move" ? [{ path, op: "delete" }] : []);
    return destinationsOf(effect, command, weighing).flatMap(({ from, to }) => [
      ...gone(from),
      { ...written(to), op: effect.op === "move" ? "edit" : written(to).op },
    ]);
  }
  const named = select(effect.target, command.cwd, weighing, { follow: effect.op !== "delete" }).filter(
    ({ path, takes }) => !takes && isKnown(path),
  );
  return named.map(({ path }) => (effect.op === "delete" ? { path, op: "delete" } : written(path)));
}

function weighCommand(command: SimpleCommand, effects: readonly FileEffect[], weighing: Weighing): void {
  const { cwd } = command;
  // One call to git serves all the files of an `rm`.
  const deletions = effects.filter((effect) => effect.op === "delete");
  const deleted = deletions.flatMap(({ target }) => select(target, cwd, weighing));
  if (deleted.length)
    weighDestruction(
      { verb: "delete", recursive: deletions.some(({ recursive }) => recursive), selections: deleted },
      command,
      weighing,
    );
  for (const effect of effects) {
    if (effect.op === "move" || effect.op === "copy") weighTransfer(effect, command, weighing);
    else if (effect.op === "permissions") weighPermissions(effect, command, weighing);
    else if (effect.op !== "delete" && (isKnown(effect.target.text) || effect.target.from)) {
      const selections = select(effect.target, cwd, weighing, { follow: true });
      const { all, earlier } =
        effect.op === "overwrite" ? sourcesOf(command, weighing) : { all: [], earlier: [] as string[] };
      const replaced = selections.filter(
        ({ path }) => (effect.op === "overwrite" && !earlier.includes(path)) || zoneOf(path, weighing) === "disk",
      );
      weighDestruction({ verb: "overwrite", recursive: false, selections: replaced }, command, weighing);
      for (const { path } of selections) {
        if (effect.op === "overwrite" || !weighing.made.has(path)) weighing.made.set(path, all);
        if (effect.op === "modify" && effect.backup) weighing.made.set(path + effect.backup, [path]);
      }
    }
  }
}

/** Notes the files that a command changes, each once for each kind of change. Returns those that are new to the line. */
function noteTouches(touches: Map<string, Touch>, found: readonly Touch[]): Touch[] {
  return found.filter((touch) => {
    const key = `${touch.op} ${touch.path}`;
    const known = touches.get(key);
    if (known) known.text = `${known.text ?? ""}\n${touch.text ?? ""}`;
    else touches.set(key, touch);
    return !known;
  });
}

function weighFiles(
  command: SimpleCommand,
  effects: readonly FileEffect[],
  touches: Map<string, Touch>,
  weighing: Weighing,
): void {
  const text = command.stdin ?? command.args.join(" ");
  const fresh = noteTouches(
    touches,
    effects.flatMap((effect) => touchesOf(effect, command, text, weighing)),
  );
  // A file that is built up by thousands of appends is judged at the first.
  if (!fresh.length && effects.every(({ op, target }) => op === "modify" && isKnown(target.text))) return;
  const before = weighing.findings.length;
  weighCommand(command, effects, weighing);
  // Where something is lost, that is the better thing to say.
  const losesNothing = weighing.findings.length === before;
  const subject = commandText(command);
  const own = fresh.flatMap(({ path, op }) => selfEdit(path, losesNothing && op === "delete", subject, weighing));
  weighing.findings.push(...own.slice(0, 1));
}

/** Follows a command line's effects on files and repositories, in order, and says what each would lose. */
export function weighLine(commands: readonly SimpleCommand[], context: GuardContext): Assessment {
  const weighing = startWeighing(context);
  const touches = new Map<string, Touch>();
  for (const command of commands) {
    const effects = fileEffects(command);
    if (command.remote) for (const effect of effects) weighRemote(effect, command, weighing);
    else if (effects.length) weighFiles(command, effects, touches, weighing);
    const git = readGit(command);
    if (git) weighGit(git, command, weighing);
  }
  return { findings: weighing.findings, losses: weighing.losses, touches: [...touches.values()] };
}
