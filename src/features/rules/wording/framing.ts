import { anyOf, phrases } from "./phrases.ts";

/** Words that open a sentence and add nothing to it. */
export const LEAD_IN =
  phrases(`;, please, pls, plz, also, and, but, so, oh, ok, okay, yes, yeah, yep, no ;, nope, nah, hey,
  btw, by the way, fyi, just, actually, well ;, wait, hmm, ugh, thanks, thank you, good ;, great ;, again ;, seriously,
  one more thing, note ;, note that, nb, important, very important, critical ;, warning ;, caution ;, rule ;, new rule,
  reminder, as a reminder, remember, remember to, remember that, keep in mind, keep in mind that, dont forget to,
  dont forget that, make sure, make sure to, make sure you, make sure that you, be sure to, ensure you, claude ;, codex ;,
  its important that, it is important that, it is critical that, its critical that, make sure that, its important to, i told you, i told you to, i said, like i said, as i said, as always, for the last time, stop ;, ⚠️, ❌, 🚫, ✅, 🚨`);

/** Says outright that an instruction outlives the task. */
export const FROM_NOW_ON = phrases(`from now on, from now, from here on, from here on out, from this point on,
  from this point forward, from today on, from today, going forward, going forwards, moving forward, henceforth, in future,
  in the future, for the future, for future reference, in future sessions, for future sessions, for all future work, in all sessions, in every session, next time,
  as a rule, as a general rule, as a rule of thumb, at all times, in all cases, no exceptions, without exception,
  under any circumstances, no matter what, ever again`);

export const IN_THIS_PROJECT =
  phrases(`in this repo, in this repository, in this project, in this codebase, in this monorepo,
  for this repo, for this repository, for this project, for this codebase, on this project, in our repo, in our codebase,
  in the repo, in the project, around here, across the codebase`);

export const THIS_SESSION = phrases(`for this session, in this session, during this session, this session,
  for the rest of this session, for the rest of the session, for the session, for this conversation, in this conversation,
  for the rest of this conversation, for this chat, in this chat, for the rest of the day, for the rest of today,
  until i say otherwise, until further notice`);

/** As short-lived as `THIS_SESSION`, but just as usual in one-off instructions. */
export const FOR_NOW = phrases("for now, today, for today, tonight, for the moment, for the time being");

export const HOW_LONG = anyOf(FROM_NOW_ON, IN_THIS_PROJECT, THIS_SESSION, FOR_NOW);

export const OBLIGATION =
  phrases(`you should, you must, you need to, you have to, you are to, you will, we should, we must,
  we need to, we have to, we want to, i want you to, i need you to, id like you to, i expect you to, claude should,
  claude must, agents should, agents must, the agent should, the agent must, lets, must, should, can you, could you`);

export const PERMISSION = phrases(
  "you can, you may, you are allowed to, youre allowed to, feel free to, its fine to, its ok to, it is fine to, it is ok to",
);

export const PROHIBITION =
  phrases(`never, never ever, no never, no dont, dont, dont ever, avoid, stop, quit, no more, refrain from, not to,
  must not, mustnt, should not, shouldnt, you should not, you shouldnt, you must not, you mustnt, you may not,
  you are not allowed to, youre not allowed to, we never, we dont, we should not, we shouldnt, we must not, lets not,
  we no longer, we dont want to, i dont want you to, i never want you to, under no circumstances`);
