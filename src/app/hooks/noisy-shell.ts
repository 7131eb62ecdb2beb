import { spawnSync } from "node:child_process";
import { hostOf } from "../../hosts/index.ts";
import type { Reply } from "../../model/event.ts";
import { SECOND } from "../../model/time.ts";
import { HOST_CAP_CHARACTERS } from "../../session/budget.ts";
import type { HookContext } from "../../session/context.ts";
import { appendPrivate, readRange, removeFile, statOf } from "../../store/files.ts";
import { sessionFile } from "../../store/journal.ts";
import { attempt } from "../../store/logs.ts";
import type { Environment } from "../../store/project.ts";
import { isFirstTelling } from "../../store/told.ts";
import { redact } from "../../text/redact.ts";

/** What a hook's process gives back. With a `reason` it exits with 2, and the host reads that from stderr instead. */
export interface Answer {
  output: string;
  reason?: string;
}

const paragraphs = (...texts: (string | false | undefined)[]) => texts.filter(Boolean).join("\n\n");
const asText = ({ context, notice }: Reply) => paragraphs(context, notice && `Tell the user: ${notice}`);

/** What had no way through at an earlier event. It is the main agent's. */
function takeHeld({ project, event }: HookContext): string {
  const file = sessionFile(project, event.session, "held");
  const text = event.agent ? "" : readRange(file, 0, HOST_CAP_CHARACTERS).toString().trim();
  if (text) removeFile(file);
  return text;
}

function aroundNoise(context: HookContext, shell: string): Answer | undefined {
  const { project, event, reply, env, dryRun } = context;
  const held = sessionFile(project, event.session, "held");
  const text = asText(reply);
  const isPlain = hostOf(event.host).takesPlainText?.includes(event.hook);
  if (!text && !reply.unfinished && !((isPlain || event.hook === "stop") && statOf(held))) return undefined;
  const noise = startupOutput(shell, env);
  if (!noise) {
    removeFile(held);
    return undefined;
  }

  const warning = () =>
    !event.agent &&
    !dryRun &&
    isFirstTelling(project, `${shell} prints, headless ${context.isHeadless()}`) &&
    `Tell the user: Ingrained's notices come late or not at all, because a start file of ${shell} prints text. ` +
      "Make it print in interactive shells only. The guard still works.";
  // Output that begins like JSON and is none is dropped even there.
  if (isPlain && !/^[[{]/.test(noise)) return { output: `${paragraphs(text, takeHeld(context), warning())}\n` };
  // Another round at the turn's end is then the only way to say so. It would change the last message of a script's run.
  const reason = event.hook === "stop" && paragraphs(reply.unfinished, !context.isHeadless() && warning());
  if (reason) return { output: "", reason: paragraphs(reason, text, takeHeld(context)) };
  if (text && !event.agent && !dryRun) appendPrivate(held, `${redact(text)}\n\n`);
  return { output: "" };
}

/**
 * A host that runs a hook in the user's shell cannot read JSON that follows what a start file such as ~/.zshenv has
 * printed. This sends the reply by the ways that stay open. `output` is the reply as JSON.
 */
export async function answerThrough(shell: string, context: HookContext, output: string): Promise<Answer> {
  const { project, event, reply } = context;
  // `sh -c` reads no start file.
  if (/(?:^|\/)sh$/.test(shell) || event.hook === "session-end") return { output };
  // A file may print only now and then, so a refusal does not depend on finding out.
  if (reply.refusal) return { output, reason: paragraphs(reply.refusal.reason, asText(reply)) };
  return (await attempt(project, "notice", () => aroundNoise(context, shell))) ?? { output };
}

/** What the shell's start files print before a hook has begun. A hook cannot read its own output, so it asks again. */
export function startupOutput(shell: string, env: Environment): string {
  const { stdout } = spawnSync(shell, ["-c", "true"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
    timeout: 5 * SECOND,
  });
  return stdout?.trim() ?? "";
}
