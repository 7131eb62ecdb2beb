import type { SimpleCommand } from "../../model/command.ts";
import type { Language } from "../inline/tokens.ts";
import { readOptions } from "../options.ts";
import { type Inner, resolveIn, type Scope, type Translators, translated } from "../scope.ts";
import { entryFor } from "../word-list.ts";

const NODE_VALUED = "-r --require --import --input-type --env-file";

const INTERPRETERS: Record<string, { language: Language; code: string; valued: string }> = {
  python: { language: "python", code: "-c", valued: "-W -X" },
  ruby: { language: "ruby", code: "-e", valued: "-r -I" },
  perl: { language: "perl", code: "-e -E", valued: "-I -M" },
  php: { language: "php", code: "-r", valued: "-d -c" },
  "node nodejs tsx ts-node bun": { language: "javascript", code: "-e --eval -p --print -pe", valued: NODE_VALUED },
  deno: { language: "javascript", code: "eval", valued: NODE_VALUED },
};

/** Scripts that are a framework's command line, and are judged as programs. */
const FRAMEWORK_SCRIPT =
  /(?:^|\/)(?:artisan|manage\.py|ace|console|rails|rake|yii|spark|typeorm|knex|sequelize|prisma)$/;

/** A script's text is known only if it comes on standard input or this command line wrote it. */
function scriptText({ cwd, stdin }: SimpleCommand, file: string | undefined, scope: Scope): string | undefined {
  return !file || file === "-" || file === "/dev/stdin" ? stdin : scope.run.written.get(resolveIn(cwd, file));
}

export function unwrapInterpreter(command: SimpleCommand, scope: Scope): Inner[] | undefined {
  const name = command.program.replace(/[\d.]+$/, "");
  const interpreter = entryFor(INTERPRETERS, name);
  if (!interpreter) return undefined;
  const { language, code, valued } = interpreter;
  const module = language === "python" ? command.args.slice(0, 4).indexOf("-m") : -1;
  if (module >= 0) return [{ runs: command.words.slice(module + 1) }];
  const options = readOptions(command.words, `${code} ${valued}`, { leading: true });
  const file = options.operands[0]?.text;
  const inline = file === code ? options.operands.slice(-1) : options.values(...code.split(" "));
  if (!inline.length && file && FRAMEWORK_SCRIPT.test(file)) return [{ runs: options.operands }];
  const source = inline.length ? inline.map(({ text }) => text).join("\n") : scriptText(command, file, scope);
  const operands = options.operands.slice(inline.length ? 0 : 1).map(({ text }) => text);
  const argv = language === "ruby" || language === "perl" ? operands : [name, ...operands];
  const lines = (source && translated(scope.run, ({ translateCode }) => translateCode(language, source, argv))) || [];
  // Joined, a `cd` carries over to the later lines. Apart, one line's unclosed quote cannot swallow them.
  const scripts = lines.some((line) => line.startsWith("cd ")) ? [lines.join("\n")] : lines;
  return scripts.map((runs) => ({ runs, within: { stdin: undefined } }));
}

export function unwrapShell(command: SimpleCommand, scope: Scope): Inner[] {
  const words = command.words.filter(({ text }) => !/^\+[a-z]$/.test(text));
  const options = readOptions(words, "-o -O --rcfile --init-file", { leading: true });
  if (options.has("-n", "--version", "--help")) return [];
  const [first, ...params] = options.operands;
  const within: Partial<Scope> = { exitsOnError: options.has("-e"), checked: options.has("-u") ? ["*"] : [] };
  if (options.has("-c", "--command")) return first ? [{ runs: first.text, params, within }] : [];
  const script = scriptText(command, options.has("-s") ? undefined : first?.text, scope);
  const args = options.has("-s") ? [...command.words.slice(0, 1), ...options.operands] : options.operands;
  if (script) return [{ runs: script, params: args, within: { ...within, stdin: undefined } }];
  // Its text is not known, but a rule may name it.
  return first && /\.(?:ba|z)?sh$/.test(first.text) && !options.has("-s") ? [{ runs: options.operands }] : [];
}

export function unwrapWindowsShell(command: SimpleCommand, { run }: Scope): Inner[] {
  return translated(run, (translators) => windowsScripts(command, translators)) ?? [];
}

function windowsScripts({ program, args, stdin }: SimpleCommand, translators: Translators): Inner[] {
  const { translateCmd, translatePowerShell } = translators;
  if (program === "cmd") {
    const start = args.findIndex((arg) => /^\/+[ck]$/i.test(arg));
    return start < 0 ? [] : [{ runs: translateCmd(args.slice(start + 1).join(" ")) }];
  }
  const flagAt = (name: string) =>
    args.findIndex((arg) => arg.length > 1 && name.startsWith(arg.toLowerCase()) && arg.toLowerCase() !== "-ex");
  const encoded = args[flagAt("-encodedcommand") + 1];
  if (flagAt("-encodedcommand") >= 0 && encoded)
    return [{ runs: translatePowerShell(Buffer.from(encoded, "base64").toString("utf16le")) }];
  if (flagAt("-file") >= 0) return [];
  const start =
    flagAt("-command") + 1 ||
    args.findIndex((arg, index) => !arg.startsWith("-") && !/^-(?:ex|ep|w)/i.test(args[index - 1] ?? ""));
  const text = start < 0 || args[start] === "-" ? stdin : args.slice(start).join(" ");
  return text ? [{ runs: translatePowerShell(text), within: { stdin: undefined } }] : [];
}
