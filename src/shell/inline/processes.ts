import { UNKNOWN } from "../../model/command.ts";
import { toScript, toWord } from "../phrase.ts";
import { type Call, firstText, type Meaning, type Value, type Vocabulary } from "./value.ts";

function start({ option, effects }: Call, script: string): void {
  if (script === UNKNOWN || !script.trim()) return;
  const folder = option("cwd") ?? option("chdir");
  if (folder) effects.run(`(cd -- ${toWord(firstText(folder))}\n${script}\n)`);
  // A child's `cd` must not move the lines that follow.
  else effects.run(/\b(cd|pushd)\b/.test(script) ? `(\n${script}\n)` : script);
}

export const throughShell: Meaning = (call) => {
  for (const script of call.args[0]?.texts ?? []) start(call, toScript(script));
};

/** One string is a command line; a list, or several arguments, are the words of a command. */
const launch: Meaning = (call) => {
  const listed = call.option("args") ?? call.option("cmd");
  const given: Value[] = [...call.args.filter((arg) => !arg.named && arg.name !== "=>"), ...(listed ? [listed] : [])];
  if (given.length === 1 && !given[0]?.items) return throughShell({ ...call, args: given });
  const words = given.flatMap((arg) => arg.items ?? [arg]).flatMap((word) => word.texts);
  return start(call, words[0] === UNKNOWN ? "" : words.map(toWord).join(" "));
};

export const processes: Vocabulary = [
  ["os.system os.popen python.system *.getoutput *.getstatusoutput *.create_subprocess_shell", throughShell],
  ["*.execSync child_process.exec cp.exec javascript.exec shelljs.exec", throughShell],
  ["*.execaCommand *.execaCommandSync *.$", throughShell],
  ["php.system php.exec php.shell_exec php.passthru php.popen php.proc_open IO.popen", throughShell],
  ["subprocess.run subprocess.call *.check_call *.check_output *.Popen *.create_subprocess_exec", launch],
  ["*.spawn *.spawnSync *.execFile *.execFileSync *.execa *.execaSync Deno.Command Deno.run", launch],
  ["ruby.system ruby.exec Kernel.system Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3", launch],
  ["perl.system perl.exec", launch],
  ["os.execvp os.execv", (call) => launch({ ...call, args: call.args.slice(1) })],
  [
    "python.exec python.eval javascript.eval ruby.eval perl.eval php.eval",
    ({ args, effects }) => void effects.evaluate(toScript(firstText(args[0]))),
  ],
];
