import type { SimpleCommand } from "../../../model/command.ts";
import { inputFiles } from "../../../shell/file-effects.ts";
import { resolveIn } from "../../../shell/scope.ts";
import type { Weighing } from "../context.ts";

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
