import { stripVTControlCharacters } from "node:util";
import { excerpt } from "./redact.ts";

const HEAD = 6000;
const TAIL = 10_000;

/** The start and the end of what a tool printed, without colours. The middle of a long output is never looked at. */
export function endsOf(output: string): string {
  const text =
    output.length > HEAD + TAIL
      ? `${output.slice(0, HEAD).replace(/\n.*$/, "")}\n${output.slice(-TAIL).replace(/^.*\n/, "")}`
      : output;
  return text.includes("\u001B") ? stripVTControlCharacters(text) : text;
}

/** "<short hash> <subject>" of each commit that git reports having made. */
export function commitsIn(output: string): string[] {
  return [...endsOf(output).matchAll(/^\[[^\s\]]+(?: HEAD)?(?: \([\w-]+\))? ([\da-f]{7,40})\] (.{1,200})/gm)].map(
    ([, hash, subject]) => `${hash} ${subject}`,
  );
}

const LONGEST = 200;

/** Lines that say that something failed, but not what, and lines of source or stack. */
const SAYS_NOTHING =
  /^(?:npm (?:ERR!|error) (?:code|path|errno|command|workspace|location|Lifecycle|A complete)|ELIFECYCLE|error Command failed|error: (?:script|[Rr]ecipe|could not compile|test failed|aborting)|g?make.{0,6}: \*\*\* \[|exit status|Traceback|at |File "|\d+ +[|│]|[>$#] |throw |raise |[Ww]arn|\(pass\)|[✓✔]|ok |PASS|--- PASS|=== |\d+ (?:fail|pass|error)|Found \d|Tests?:? |[\d/]{10} [\d:]{8} )|ERROR +(?:task|run) failed|\b(?:INFO|WARN|DEBUG)\b/;

/** The earlier a pattern, the better its line names the cause. */
const TELLING = [
  /^\S+_test\.go:\d+: ./,
  /command not found|: not found$|is not recognized as|No module named|Cannot find (?:module|package)|Missing script|No rule to make|ECONNREFUSED|EADDRINUSE|EACCES|not trusted/,
  /^(?:E +|Caused by: )?[\w.:]*(?:Error|Exception)(?: \[\w+\])?: .|^(?:error|fatal|panic)(?:\[\w+\])?: .|\berror [A-Z]{2,3}\d+|:\d+: (?:fatal )?error|^\S+\.go:\d+(?::\d+)?: .|^E {2,}\S|^\d+:\d+ +error /,
  /\b(?:cannot|can't|could not|couldn't|unable to|failed to|not found|no such|denied|not permitted|refused|missing|undefined|unknown|unrecognized|invalid|timed out|panicked)\b/i,
  /^(?:--- FAIL|FAIL(?:ED)?|not ok|\(fail\)|[●✗×✖]) *\S/,
  /error|fail/i,
];

/** What differs from run to run, and what stands in for it. */
const VARYING: [RegExp, string][] = [
  [/(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/[^\s'"`:)]*|\S*\\Temp\\[^\s'"`:)]*/g, "<tmp>"],
  [/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\b)\d\d[:_]\d\d[:_]\d\d(?:[._,]\d+)?Z?\]? ?/g, ""],
  [/ ?(?:in |after )?[([]?\b\d+(?:\.\d+)? ?(?:ms|µs|s|sec|seconds)\b[)\]]?/g, ""],
  [/(\.[A-Za-z]\w*)(?:(?::\d+)+|\(\d+,\d+\))|^\d+:\d+ /g, "$1"],
  [/\b0x[\da-f]{5,}|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b[\da-f]{12,}\b/gi, "<id>"],
  [/\b(pid|process|goroutine|line) \d+|(?<=sh):(?: )?\d+(?=:)/gi, "$1"],
  [/\s+/g, " "],
];

/** Under `go test -v`, what a passing test logs looks just like a failure. */
function withoutPassedGoTests(output: string): string {
  return output.includes("=== RUN")
    ? output.replace(/^=== RUN .*\n(?:(?: |=== ).*\n)*--- (?:PASS|SKIP)/gm, "--- PASS")
    : output;
}

/** The line that best identifies a failure, the same in every run and every worktree. */
export function errorLine(output: string, root: string): string | undefined {
  const all = withoutPassedGoTests(output)
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, 1000).trim())
    .filter((line) => /\p{L}{3}/u.test(line));
  const lines = all.filter((line) => !SAYS_NOTHING.test(line));
  let best: string | undefined;
  for (const pattern of TELLING) best ??= lines.find((line) => pattern.test(line));
  const line = (best ?? lines.at(-1))?.replaceAll(`${root}/`, "");
  return (
    line && excerpt(VARYING.reduce((text, [varying, standIn]) => text.replace(varying, standIn), line).trim(), LONGEST)
  );
}
