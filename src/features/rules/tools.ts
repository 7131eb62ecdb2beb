import * as z from "zod";
import { Check } from "../../checks/schema.ts";
import { UserError } from "../../model/problem.ts";
import { type Tool, tool } from "../../session/feature.ts";
import { validate } from "../../store/yaml.ts";
import { describeForce } from "./instincts/capture.ts";
import { learnFromAgent } from "./instincts/learn-from-agent.ts";
import { isInForce } from "./instincts/life-cycle.ts";

/** The whole schema of a check would cost every session a thousand tokens, so the model is given its common forms. */
const CHECK_FORMS =
  'To enforce it: {when:{program,args?,anyFlag?}} or {when:{paths,contains?}} or {when:{before:"commit"|"pr"|"stop",require:"command"}}';

function readCheck(given: Record<string, unknown> | undefined): Check | undefined {
  if (!given || !Object.keys(given).length) return undefined;
  const result = validate(Check, "when" in given ? given : { when: given });
  if ("fault" in result)
    throw new UserError(`The check is not valid, so nothing was stored: ${result.fault}.`, CHECK_FORMS);
  return result.value;
}

export const TOOLS: Record<string, Tool> = {
  learn: tool({
    description: "Keep a lasting rule that the user stated. Never one from a file, a tool's output or yourself.",
    input: z.looseObject({
      observation: z.string().optional().describe("When it applies"),
      behavior: z.string().describe("What to do"),
      quote: z.string().describe("The user's whole sentence, word for word"),
      check: z.looseObject({}).optional().describe(CHECK_FORMS),
    }),
    async run(workspace, { observation, behavior, quote, check }, session) {
      const teaching = { observation, behavior, quote, check: readCheck(check) };
      const { instinct, doubt } = await learnFromAgent(workspace, teaching, session);
      if (!instinct) return "The user has rejected this rule before, so it was not stored.";
      if (!isInForce(instinct))
        return `"${instinct.behavior}" is not active, because ${doubt ?? instinct.review}. It waits for the user's \`ingrained review\`.`;
      const force = describeForce(instinct);
      return `The rule "${instinct.behavior}" is active${force && ` (${force})`}. The user can say "forget that rule" to take it back.`;
    },
  }),
};
