import { posix } from "node:path";
import { isKnown, type SimpleCommand, type Word } from "../../../model/command.ts";
import { quote } from "../../../shell/phrase.ts";
import { mainStep, type Step, stepsOf } from "../../../shell/steps.ts";
import { REDACTED } from "../../../text/redact.ts";
import type { Result } from "./observation.ts";

/** A step of a recorded command, in a form that can be told to the agent again. */
export interface Action extends Step {
  /** Without the pipes and redirections that it had that time. */
  text: string;
  /** From the project's root, which is "". */
  folder: string;
  /** False when the record lacks part of it, or it ran outside the project. */
  repeatable: boolean;
}

/** Stands on both sides of a variable's name, so that it is written back as a variable and not as its value. */
const MARK = "\uE001";
/** Deep enough for any `cd ..`. Only the steps' folders relative to each other are used. */
const SOMEWHERE = "/a/b/c/d/e/f";
const NEEDS_QUOTES = /[^\p{L}\d\uE001_@%+=:,./*?[\]-]/gu;

function withVariables(text: string): string {
  return text.replace(/\uE001(\w+)\uE001(?=(\w)?)/g, (_, name, next) => (next ? `\${${name}}` : `$${name}`));
}

function quoted({ text, glob }: Word): string {
  const escaped = text.replace(NEEDS_QUOTES, "\\$&");
  if (glob || (text && escaped === text && !/[*?[]/.test(text))) return withVariables(escaped);
  return text.includes(MARK) ? `"${withVariables(text.replace(/["$`\\]/g, "\\$&"))}"` : quote(text);
}

export function spelled({ env, path, words, cwd }: SimpleCommand): string {
  const spell = ({ text, glob }: Word) =>
    quoted({ glob, text: cwd.startsWith(SOMEWHERE) ? text.replaceAll(cwd, `${MARK}PWD${MARK}`) : text });
  const assignments = Object.entries(env).map(([name, text]) => `${name}=${spell({ text })}`);
  return [...assignments, ...[{ text: path }, ...words].map(spell)].join(" ");
}

/** `locate` gives the folder from which the steps' own are reckoned, and where in the project that is. */
function readActions(command: string, locate: (steps: Step[]) => [cwd: string, folder: string]): Action[] {
  const names = ["HOME", ...(command.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? [])];
  const env = Object.fromEntries(names.map((name) => [name, MARK + name + MARK]));
  const steps = stepsOf(command, { cwd: SOMEWHERE, env });
  const [main, recorded] = locate(steps);
  return steps.map((step, index) => {
    const text = spelled(step.outer);
    const folder = posix.join(recorded, posix.relative(main, step.outer.cwd)).replace(/^\.$/, "");
    const isWhole =
      !command.endsWith("…") && isKnown(text + folder) && !text.includes("\n") && !text.includes(REDACTED);
    const isOwn = !/^(?:\/|\.\.|\w:)/.test(folder) && !text.includes(SOMEWHERE);
    // One of several commands in `sh -c` cannot be told without the others.
    const isAlone = !step.outer.wrappers.length && !steps[index + 1]?.outer.wrappers.length;
    const needsInput = step.outer.stdin !== undefined || step.outer.pipedFrom;
    return { text, folder, repeatable: isWhole && isOwn && isAlone && !needsInput, ...step };
  });
}

export function actionsOf({ command = "", folder = "" }: Result): Action[] {
  return readActions(command, (steps) => [mainStep(steps)?.outer.cwd ?? SOMEWHERE, folder]);
}

/** The reverse of `commandLine`. */
export function actionsInLine(command: string): Action[] {
  return readActions(command, () => [SOMEWHERE, ""]);
}

/** One command line, to be run from the project's root. */
export function commandLine(actions: readonly Pick<Action, "text" | "folder">[]): string {
  return actions
    .flatMap(({ text, folder }, index) => {
      const way = posix.relative(`/${actions[index - 1]?.folder ?? ""}`, `/${folder}`);
      return way ? [`cd ${quoted({ text: way })}`, text] : text;
    })
    .join(" && ");
}
