import picomatch from "picomatch";
import type { PathPattern, Rule, Test } from "./rule.ts";
import type { Check, Condition } from "./schema.ts";

/** What `{tmp}` in a pattern stands for. */
const TEMP_FOLDER = "(?:(?:/private)?(?:/tmp|/var/tmp|/var/folders)|/dev/shm)(?=/)(?!\\S*/\\.\\./)";

const listOf = <T>(value: T | T[] | undefined) => (value === undefined ? undefined : ([value].flat() as T[]));
const lowered = (value: string | string[] | undefined) => listOf(value)?.map((item) => item.toLowerCase());
const withTemp = (pattern: string | undefined) => pattern?.replaceAll("{tmp}", TEMP_FOLDER);

/** As in .gitignore: a name without a slash matches at any depth, and a folder covers what is in it. */
function compileGlob(glob: string): PathPattern {
  const trimmed = glob.replace(/\/+$/, "");
  const rooted = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
  const source = [rooted, `${rooted}/**`]
    .map((each) => picomatch.makeRe(each, { dot: true, nonegate: true }).source)
    .join("|");
  const pieces = /[{([\\|]/.test(rooted) ? [] : rooted.split(/[*?/]+/);
  return {
    source,
    base: picomatch.scan(rooted).base,
    literal: pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), "").toLowerCase(),
  };
}

function compileCondition(condition: Condition): Test {
  return {
    ...condition,
    program: lowered(condition.program),
    args: lowered(condition.args),
    anyFlag: listOf(condition.anyFlag),
    allFlags: listOf(condition.allFlags),
    noFlag: listOf(condition.noFlag),
    argument: withTemp(condition.argument),
    text: withTemp(condition.text),
    pipeFrom: lowered(condition.pipeFrom),
    pipeTo: lowered(condition.pipeTo),
    file: listOf(condition.file),
    paths: listOf(condition.paths)?.map(compileGlob),
    before: listOf(condition.before),
    branch: listOf(condition.branch),
    worktree: listOf(condition.worktree),
    folder: listOf(condition.folder)?.map(compileGlob),
  };
}

/** What a match does once its rule is in full force: it stops the call, unless the check asks for less. */
export function actionOf({ action }: Check): Rule["action"] {
  return action === "remind" || action === "ask" ? action : "deny";
}

export function compileRule(
  { when, unless, instead }: Pick<Check, "when" | "unless" | "instead">,
  about: Omit<Rule, "when" | "unless">,
): Rule {
  return { instead, ...about, when: compileCondition(when), unless: (listOf(unless) ?? []).map(compileCondition) };
}
