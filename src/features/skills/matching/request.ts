import { withoutTypedCode } from "../../../text/markdown.ts";

/** A prompt, taken apart. */
export interface Request {
  /** What the user says, without the code, quotations and addresses that they pasted. */
  prose: string;
  /** The names of the files that it mentions. */
  files: string[];
  /** It answers the agent, so the work that it speaks of is already under way. */
  isReply: boolean;
  changesSubject: boolean;
}

const MOST_CHARACTERS = 1500;
const REPLY_OPENERS = new Set(
  "yes yeah yep yup no nope ok okay so also and but hmm oh ah great cool good wait actually sure thanks".split(" "),
);
const NEW_SUBJECT = [
  "something else",
  "unrelated",
  "never mind",
  "nevermind",
  "moving on",
  "move on to",
  "switch to",
  "switching to",
  "forget that",
  "different topic",
  "different task",
  "new task",
  "next task",
  "another topic",
];

export function readRequest(prompt: string): Request {
  const own = withoutTypedCode(prompt.slice(0, 50_000))
    .replace(/(?:^|\n)>.*|https?:\/\/\S+/g, " ")
    .trim();
  const end = MOST_CHARACTERS / 2;
  // The request of a long prompt is at one of its ends.
  const prose = own.length > MOST_CHARACTERS ? `${own.slice(0, end)}\n${own.slice(-end)}` : own;
  const opening = prose.slice(0, 80).toLowerCase();
  return {
    prose,
    files: prose.includes(".") ? (prose.match(/[\w-]{1,80}\.[a-z]{1,10}\b/g) ?? []) : [],
    isReply: REPLY_OPENERS.has(opening.split(" ", 1)[0]?.replace(/[,.!]+$/, "") ?? ""),
    changesSubject: NEW_SUBJECT.some((words) => opening.includes(words)),
  };
}
