import type { SimpleCommand, Word } from "../model/command.ts";
import { inputFiles } from "./file-effects.ts";
import { readOptions } from "./options.ts";
import { isIn } from "./word-list.ts";

const PRINTERS =
  "cat bat less more head tail nl tac strings xxd od hexdump base64 sort uniq diff cut tr column paste rev tee";
const FILTERS = "grep egrep fgrep rg ag sed awk jq yq";
const UPLOADERS = "curl wget http https xh nc ncat socat scp sftp rsync mail sendmail gh aws gsutil rclone";

export const prints = (program: string) => isIn(PRINTERS, program);
/** Their first operand is a pattern or a program, not a file. */
export const printsMatches = (program: string) => isIn(FILTERS, program);
export const uploads = (program: string) => isIn(UPLOADERS, program);
export const archives = (program: string) => isIn("tar zip", program);

/** curl's and HTTPie's ways to attach a file: `@file`, `field=@file` and `field=<file`. */
const ATTACHMENT = /^(?:[\w-]+=){0,2}[@<]([^;]+)/;

function valuesOf(words: readonly Word[], ...flags: string[]): Word[] {
  return readOptions(words, flags.join(" ")).values(...flags);
}

function uploaded({ program, words, args }: SimpleCommand): Word[] {
  if (isIn("scp rsync aws gsutil rclone", program)) {
    const { operands } = readOptions(words, "-i -e -o -P -F --exclude --include --profile");
    return operands.at(-1)?.text.includes(":") ? operands.slice(0, -1) : [];
  }
  if (program === "gh")
    return args[0] === "gist" || args[1] === "upload" ? words : valuesOf(words, "-F", "--body-file");
  const attached = args.flatMap((arg) => arg.match(ATTACHMENT)?.[1] ?? []).map((text) => ({ text }));
  return [...attached, ...valuesOf(words, "-T", "--upload-file", "--post-file", "--body-file")];
}

/** A folder of keys stands for a secret file in it. */
function asArchived(word: Word): Word {
  return { ...word, text: word.text.replace(/\/\.(ssh|gnupg|aws)\/?$/, "/.$1/credentials") };
}

/** The words that may name a file whose content the command takes in. */
export function filesRead(command: SimpleCommand): Word[] {
  const { program, words } = command;
  if (archives(program) && command.pipedTo) return words.map(asArchived);
  if (uploads(program)) return [...inputFiles(command), ...uploaded(command)];
  if (!program || prints(program)) return [...inputFiles(command), ...words];
  if (!printsMatches(program)) return [];
  const options = readOptions(words, "-e -f -F -A -B -C -m -g -t --include --exclude --exclude-dir --glob");
  return [...inputFiles(command), ...options.operands.slice(options.has("-e") ? 0 : 1)];
}
