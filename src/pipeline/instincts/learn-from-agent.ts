import { readWording } from "../../instincts/capture.ts";
import { findQuote, isNamedIn, reasonToDoubt } from "../../instincts/grounding.ts";
import { newInstinctId } from "../../instincts/id.ts";
import { withoutSecrets } from "../../instincts/secrets.ts";
import { readPrompt, type Statement } from "../../instincts/wording/read-prompt.ts";
import type { Instinct } from "../../model/instinct.ts";
import type { Capture } from "../../model/instinct-entries.ts";
import { UserError } from "../../model/problem.ts";
import type { Check } from "../../model/rule.ts";
import { injectionRisk } from "../../skills/injection.ts";
import { readJournal, sessionKey } from "../../store/journal.ts";
import { modeOf, type Workspace } from "../workspace.ts";
import { cleanWording, storeCapture, type Teaching } from "./learn.ts";

type Wording = Pick<Capture, "observation" | "behavior">;

/** The user's words that the agent has quoted. `statement` is what the prompt hook makes of them, if anything. */
interface Source {
  sentence: string;
  prompt: string;
  statement?: Statement;
}

function sourceOf(quote: string, prompts: readonly string[]): Source | undefined {
  const found = findQuote(quote, prompts);
  if (!found) return undefined;
  const statement = readPrompt(found.prompt).statements.find(({ sentence }) => found.sentence.includes(sentence));
  return { ...found, statement };
}

function doubtAbout(
  { observation, behavior }: Wording,
  source: Source | undefined,
  isAutonomous: boolean,
): string | undefined {
  if (!source) return "the quote is not a whole sentence that the user typed in this session";
  if (isAutonomous && source.statement?.certainty !== "plain")
    return "an unattended session captures only plainly stated rules";
  return injectionRisk(`${observation}\n${behavior}`) ?? reasonToDoubt(behavior, source.sentence, source.prompt);
}

/** A condition that the user's words do not bear out is dropped. */
function groundedObservation({ observation, behavior }: Wording, { sentence, prompt }: Source): string {
  return reasonToDoubt(`${observation} ${behavior}`, sentence, prompt) ? "Always" : observation;
}

/** The agent's check is used only where the user's sentence does not compile whole, and its `instead` only if they said it. */
function readRule(
  behavior: string,
  quote: string | undefined,
  given: Check | undefined,
): ReturnType<typeof readWording> {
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
  const wording = {
    behavior: cleanWording(teaching.behavior),
    observation: cleanWording(teaching.observation || "Always"),
  };
  const entries = session ? readJournal(workspace.project, session).records : [];
  const prompts = entries.flatMap((entry) => (entry.type === "prompt" ? entry.text : []));
  const mode = modeOf(workspace, () => entries.some((entry) => entry.type === "place" && entry.autonomous));
  const source = sourceOf(teaching.quote, prompts);
  const doubt = doubtAbout(wording, source, mode === "autonomous");
  const trusted = doubt ? undefined : source;
  const capture: Capture = {
    id: newInstinctId(),
    origin: "correction",
    active: !doubt,
    // Doubted words must not pass for the user saying it again.
    past: Boolean(doubt),
    observation: trusted ? groundedObservation(wording, trusted) : wording.observation,
    behavior: wording.behavior,
    quote: trusted?.sentence,
    only_session: source?.statement?.sessionOnly && session ? sessionKey(session) : undefined,
    wants_file: source?.statement?.wantsFile || undefined,
    ...readRule(wording.behavior, trusted?.sentence, teaching.check),
  };
  const occasion = session && `${sessionKey(session)}:${prompts.length}`;
  return { instinct: await storeCapture(workspace, capture, session, occasion), doubt };
}
