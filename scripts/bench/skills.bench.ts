import { readVocabulary } from "../../src/features/skills/matching/compile.ts";
import { skill } from "../../test/skills/support.ts";
import { createSandbox, DIST } from "../../test/support/sandbox.ts";
import { type Case, compareWithEmptyNode } from "./timing.ts";

const ROUNDS = 30;
const WORDS = [...readVocabulary().lexicon.keys()].filter((term) => !term.startsWith("#"));

/** Descriptions of 35 words from the vocabulary itself, so that far more of them meet a prompt than real ones would. */
function madeUpSkill(number: number) {
  const words = Array.from({ length: 35 }, (_, place) => WORDS[(number * 131 + place * place * 977) % WORDS.length]);
  const extras = number % 20 ? {} : { triggers: [`job number ${number}`], paths: [`area${number}/**/*.ts`] };
  return skill(`${words[0]}-${number}`, { description: words.join(" "), ...extras }, { folder: "~/.claude/skills" });
}

for (const count of [0, 200, 1000]) {
  const sandbox = createSandbox();
  // A checkpoint in the background would compete with the next measurement.
  sandbox.write({ "~/.ingrained/config.yaml": "checkpoints: { enabled: false }" });
  for (let number = 0; number < count; number++) sandbox.write(madeUpSkill(number));
  sandbox.write(skill("kubernetes-operations", { description: "Operating Kubernetes workloads." }));
  const hook = (name: string, file: string, fields: object): Case => ({
    name,
    args: [`${DIST}/hooks/${file}.cjs`, "--host", "claude"],
    input: (round) =>
      JSON.stringify({
        session_id: `${file}-${name.length}-${round}`,
        cwd: sandbox.root,
        tool_use_id: `call${round}`,
        ...fields,
      }),
  });
  const edit = { tool_name: "Write", tool_input: { file_path: "src/cart.ts", content: "" }, tool_response: {} };
  compareWithEmptyNode(
    `${count} skills besides the bundled ones`,
    sandbox,
    [
      hook("session start", "session-start", { source: "startup" }),
      hook("an ordinary prompt", "user-prompt-submit", {
        prompt: "The total on the cart page is wrong when a coupon is applied twice. Find out why and fix it.",
      }),
      hook("a prompt that brings a suggestion", "user-prompt-submit", {
        prompt: "kubectl shows the pod in CrashLoopBackOff",
      }),
      hook("after an edit", "post-tool-use", edit),
    ],
    ROUNDS,
  );
  sandbox.remove();
}
