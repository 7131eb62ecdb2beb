import type { Check } from "../../../checks/schema.ts";
import { UserError } from "../../../model/problem.ts";
import { applyChange } from "../../../session/save.ts";
import type { Workspace } from "../../../session/workspace.ts";
import { redact } from "../../../text/redact.ts";
import { outcomeOf } from "./capture.ts";
import type { Capture } from "./files.ts";
import type { Instinct } from "./instinct.ts";
import { newInstinctId, readWording } from "./record.ts";
import { readInstincts, withoutSecrets } from "./store.ts";
import { isAlways } from "./summary.ts";

const LONGEST_RULE = 1000;

export interface Teaching {
  behavior: string;
  observation?: string;
  check?: Check;
}

export function cleanWording(text: string): string {
  const line = redact(text).replace(/\s+/g, " ").trim();
  if (!line) throw new UserError("The rule is empty.");
  if (line.length > LONGEST_RULE)
    throw new UserError(`A rule may have ${LONGEST_RULE} characters at most.`, "Longer guidance belongs in a skill.");
  return line;
}

/** Returns what became of the capture. Undefined when the user has rejected the same rule before. */
export async function storeCapture(
  workspace: Workspace,
  capture: Capture,
  session?: string,
  occasion?: string,
): Promise<Instinct | undefined> {
  if (!workspace.config.instincts.enabled)
    throw new UserError("Instincts are switched off.", "Set instincts.enabled to true in config.yaml.");
  await applyChange(workspace, "instincts", [{ type: "capture", capture, occasion }], session);
  return outcomeOf(readInstincts(workspace.project), capture);
}

export function learnByHand(
  workspace: Workspace,
  given: Teaching & Pick<Capture, "confidence" | "tags">,
): Promise<Instinct | undefined> {
  const teaching = withoutSecrets(given);
  const { check, confidence, tags = [] } = teaching;
  const behavior = cleanWording(teaching.behavior);
  const observation = cleanWording(teaching.observation || "Always");
  const read = readWording(behavior);
  // A condition in words is a qualifier that no check has parsed.
  const checked = check
    ? { check, whole: true, replacement: undefined }
    : { whole: read.whole && isAlways(observation) };
  return storeCapture(workspace, {
    id: newInstinctId(),
    origin: "manual",
    active: true,
    observation,
    behavior,
    confidence,
    ...read,
    ...checked,
    tags: [...new Set([...tags, ...(read.tags ?? [])])],
  });
}
