import type { Check, Condition } from "../../../checks/schema.ts";
import type { Mode } from "../../../model/config.ts";
import { UserError } from "../../../model/problem.ts";
import { modeOf, type Workspace } from "../../../session/workspace.ts";
import { readJournal, sessionKey } from "../../../store/journal.ts";
import { injectionRisk } from "../../../text/injection.ts";
import { escapeRegExp } from "../../../text/plain.ts";
import { compileWording } from "../wording/compile.ts";
import { namesProgram } from "../wording/programs.ts";
import { readPrompt, type Statement } from "../wording/read-prompt.ts";
import { sentencesOf } from "../wording/sentences.ts";
import { NOT, opposes, spelledOut, termsOf } from "../wording/similarity.ts";
import { storeCapture, type Teaching, wordingOf } from "./decide.ts";
import type { Capture } from "./files.ts";
import type { Instinct } from "./instinct.ts";
import { newInstinctId, readWording } from "./record.ts";
import { withoutSecrets } from "./store.ts";

/** A sentence that does not sound like a rule vouches only for wording that is nearly all its own. */
const MOST_OF = 0.6;
const BEYOND_ENGLISH = /[^ -~’‘“”]/;

const canonical = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, " ")
    .replace(/^[\s"“]+|[\s"”.!。]+$/g, "");

/** The user's own sentence, or run of sentences, that the agent has quoted whole. */
interface Source {
  sentence: string;
  prompt: string;
  /** What the prompt hook makes of it, if anything. */
  statement?: Statement;
}

function findQuote(quote: string, prompts: readonly string[]): Source | undefined {
  const wanted = canonical(quote);
  for (const prompt of wanted ? prompts.toReversed() : []) {
    const sentences = sentencesOf(prompt);
    const runs = sentences.flatMap((_, start) =>
      [1, 2, 3].map((length) => sentences.slice(start, start + length).join(" ")),
    );
    const sentence = runs.find((run) => canonical(run) === wanted);
    if (!sentence) continue;
    const statement = readPrompt(prompt).statements.find((each) => sentence.includes(each.sentence));
    return { sentence, prompt, statement };
  }
  return undefined;
}

/**
 * Why the agent's wording cannot be taken for the user's, if it cannot. Any sentence can be quoted, so without this
 * a rule planted in a tool's output could ride on an innocent one.
 */
function reasonToDoubt(wording: string, { sentence, prompt }: Source): string | undefined {
  const said = prompt.toLowerCase();
  const isName = (word: string) =>
    /[\w-]{2}[./][\w-]{2}|^--?\w|^[$~]/.test(word) || (namesProgram(word) && word !== "git");
  const foreign = spelledOut(wording).find((word) => isName(word) && !said.includes(word));
  if (foreign) return `it names ${foreign}, which the user did not`;
  if (opposes(wording, sentence)) return "it says the opposite of the quote";
  const quoted = termsOf(sentence).filter((term) => term !== NOT);
  const shared = new Set(termsOf(wording).filter((term) => quoted.includes(term))).size;
  const { statements, correction } = readPrompt(sentence);
  const soundsLikeARule = statements.length > 0 || correction;
  // Words that the agent has translated cannot be compared with the user's.
  if (soundsLikeARule && BEYOND_ENGLISH.test(sentence)) return undefined;
  const needed = soundsLikeARule ? 1 : Math.max(2, new Set(termsOf(wording)).size * MOST_OF);
  return shared >= needed ? undefined : "it has too little in common with the quote";
}

/** What a condition names, each with its alternatives, and without the syntax of patterns and flags. */
function namesIn(when: Condition): string[][] {
  const { program, args, anyFlag, allFlags, paths, require, contains, argument, text, sql, pipeTo, pipeFrom } = when;
  // Nobody says "git" in "never force push".
  const programs = args?.length && program === "git" ? [] : program;
  const each = [programs, args, allFlags, paths, require, contains, argument, text, sql, pipeTo, pipeFrom].flat();
  const alternatives = [
    ...each.flatMap((name) => (name ? [name.split("|")] : [])),
    ...(anyFlag ? [[anyFlag].flat()] : []),
  ];
  return alternatives.map((names) =>
    names.map((name) => name.replace(/\\b|\\|^\^|\$$|^[-*./]+|[*/]+$/g, "").toLowerCase()),
  );
}

const OBJECTION =
  /\b(?:ask|hate|dislike|without|only|over|instead|rather|stop|quit|avoid|leave|off|out of|away|banned|forbid|wrong|bad|tired|sick)/;

/** A check that the agent wrote may stop calls only if all that it names is in the user's sentence. */
function isNamedIn({ when, unless }: Check, sentence: string): boolean {
  const said = sentence.toLowerCase();
  // "Always use pnpm" names pnpm too. A check that forbids outright needs a sentence that objects, and not to its replacement.
  const forbidsOutright = !unless && !when.noFlag && !when.before;
  const objects = termsOf(sentence).includes(NOT) || OBJECTION.test(said) || BEYOND_ENGLISH.test(said);
  const wanted = [compileWording(sentence)?.replacement?.program].flat();
  const forbidsReplacement = !when.args && [when.program ?? []].flat().some((program) => wanted.includes(program));
  if (forbidsOutright && (!objects || forbidsReplacement)) return false;
  const occurs = (name: string) =>
    name !== "" && new RegExp(`(?<!\\w)${escapeRegExp(name)}(?:e?s|t?ing|t?ed)?(?!\\w)`).test(said);
  const names = namesIn(when);
  return names.length > 0 && names.every((alternatives) => alternatives.some(occurs));
}

type Wording = Pick<Capture, "observation" | "behavior">;

function doubtAbout({ observation, behavior }: Wording, source: Source | undefined, mode: Mode): string | undefined {
  if (!source) return "the quote is not a whole sentence that the user typed in this session";
  if (mode === "autonomous" && source.statement?.certainty !== "plain")
    return "an unattended session captures only plainly stated rules";
  return injectionRisk(`${observation}\n${behavior}`) ?? reasonToDoubt(behavior, source);
}

/** The agent's check is used only where the user's sentence does not compile whole, and its `instead` only if they said it. */
function readRule(behavior: string, quote?: string, given?: Check): ReturnType<typeof readWording> {
  const read = readWording(quote ?? behavior);
  if (!given || (quote && read.whole)) return read;
  const check = { ...given, instead: quote?.includes(given.instead ?? "") ? given.instead : undefined };
  return { ...read, check, whole: Boolean(quote && isNamedIn(check, quote)), replacement: undefined };
}

/** The agent's reading of what the user said. Only the user makes rules, so without their words behind it, it is a candidate. */
export async function learnFromAgent(
  workspace: Workspace,
  given: Teaching & { quote: string },
  session: string | undefined,
): Promise<{ instinct?: Instinct; doubt?: string }> {
  if (workspace.config.learning.paused) throw new UserError("The user has paused learning, so nothing was stored.");
  const teaching = withoutSecrets(given);
  const { behavior, observation } = wordingOf(teaching);
  const entries = session ? readJournal(workspace.project, session).records : [];
  const prompts = entries.flatMap((entry) => (entry.type === "prompt" ? entry.text : []));
  const mode = modeOf(workspace, () => entries.some((entry) => entry.type === "place" && entry.autonomous));
  const source = findQuote(teaching.quote, prompts);
  const doubt = doubtAbout({ observation, behavior }, source, mode);
  const trusted = doubt ? undefined : source;
  const capture: Capture = {
    id: newInstinctId(),
    origin: "correction",
    active: !doubt,
    // Doubted words must not pass for the user saying it again.
    past: Boolean(doubt),
    // A condition that the user's words do not bear out is dropped.
    observation: trusted && reasonToDoubt(`${observation} ${behavior}`, trusted) ? "Always" : observation,
    behavior,
    quote: trusted?.sentence,
    only_session: source?.statement?.sessionOnly && session ? sessionKey(session) : undefined,
    wants_file: source?.statement?.wantsFile || undefined,
    ...readRule(behavior, trusted?.sentence, teaching.check),
  };
  const occasion = session && `${sessionKey(session)}:${prompts.length}`;
  return { instinct: await storeCapture(workspace, capture, session, occasion), doubt };
}
