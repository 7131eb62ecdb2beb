import { UNKNOWN } from "../../model/command.ts";
import { environmentVariable, type Phrase, withoutMarks } from "../phrase.ts";
import { redirection, translateCmdCommand, wellKnown } from "./programs.ts";

/** A redirection, an operator, or a word of escapes, quoted text and plain characters. */
const TOKEN = /\d?>&\d|\d?>>?|&&|\|\||[&|<()\n]|(?:\^[\s\S]|"[^"\n]*"?|[^\s&|<>()"^]+){1,256}/g;
const SEPARATOR = /^(&&|\|\||[&|()\n])$/;
const LONGEST_VARIABLE = 8191;
const MOST_LOOP_ITEMS = 16;
const MOST_EXPANSIONS = 8;
const LONGEST_PATH = 260;

/** Drops what stands before the command itself. A condition is taken to hold. */
function withoutPrefixes(words: string[]): string[] {
  let at = 0;
  const skip = (pattern: RegExp) => pattern.test(words[at] ?? "") && ++at > 0;
  for (;;) {
    if (skip(/^@?if$/i)) {
      skip(/^\/i$/i);
      skip(/^not$/i);
      if (skip(/^(exist|defined|errorlevel)$/i) || /==./.test(words[at] ?? "")) at += 1;
      else at += 3;
    } else if (!skip(/^@?(call|else|do|start|\/b|\/wait|"")$/i)) return words.slice(at);
  }
}

class CmdScript {
  private readonly variables = new Map<string, Phrase>();
  private loop?: { variable: RegExp; prefix: string; items?: string[] };

  /** The shell text for the tokens between two separators. */
  command(tokens: string[]): string {
    const words = withoutPrefixes(tokens);
    const name = words[0]?.replace(/^@/, "").toLowerCase();
    if (!name) return "";
    if (name === "set") return this.set(this.expand(words.slice(1).join(" ")));
    if (name === "for") return this.startLoop(words);
    if (this.loop && !this.loop.items) {
      this.loop.items = words.slice(0, MOST_LOOP_ITEMS);
      return "";
    }
    const { variable, prefix, items } = this.loop ?? {};
    if (!variable || !items || !words.some((word) => word.search(variable) >= 0)) return this.simple(words);
    const withItem = (item: string) =>
      words.map((word) =>
        word.replace(variable, () => (prefix === UNKNOWN ? prefix : prefix + item.slice(0, LONGEST_PATH))),
      );
    return items.map((item) => this.simple(withItem(item))).join("; ");
  }

  private set(assignment: Phrase): string {
    const [, name, value = ""] = /^(\w+)=(.*)/s.exec(assignment) ?? [];
    if (name) this.variables.set(name.toLowerCase(), value.length > LONGEST_VARIABLE ? UNKNOWN : value);
    return "";
  }

  private startLoop(words: string[]): string {
    const letter = /%([a-z])$/i.exec(words.at(-2) ?? "")?.[1];
    const has = (flag: string) => words.some((word) => word.toLowerCase() === flag);
    const depth = has("/r") ? "**/" : "";
    const prefix = has("/f") ? UNKNOWN : depth;
    this.loop = letter ? { variable: new RegExp(`%%?(?:~f?)?${letter}(?!\\w*%)`, "g"), prefix } : undefined;
    return "";
  }

  private simple(tokens: string[]): string {
    const words: Phrase[] = [];
    const redirections: string[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] ?? "";
      if (/^\d?>>?$/.test(token)) redirections.push(redirection(token, this.expand(tokens[++at] ?? "")));
      else if (token === "<") at++;
      else if (!/^\d?>&/.test(token)) words.push(this.expand(at === 0 ? token.replace(/^@/, "") : token));
    }
    return [words.length > 0 ? translateCmdCommand(words) : ":", ...redirections].join(" ").trim();
  }

  private expand(word: string): Phrase {
    let expansions = 0;
    return word.replace(/\^([\s\S])|"|%(\w+)%|!(\w+)!/g, (_, escaped, percent, delayed) => {
      const name: string | undefined = percent ?? delayed;
      if (!name) return escaped ?? "";
      if (++expansions > MOST_EXPANSIONS) return UNKNOWN;
      return this.variables.get(name.toLowerCase()) ?? wellKnown(name) ?? environmentVariable(name);
    });
  }
}

/** POSIX shell text with the same effect on files as this cmd.exe script. */
export function translateCmd(source: string): string {
  const script = new CmdScript();
  const code = withoutMarks(source)
    .replace(/\^\r?\n/g, "")
    .replace(/^[ \t]*(@?rem\b|::).*/gim, "");
  let shell = "";
  let separator = "";
  let pending: string[] = [];
  for (const token of [...(code.match(TOKEN) ?? []), "\n"]) {
    // Brackets in echoed text are text.
    const isText = /^[()]$/.test(token) && /^@?echo$/i.test(pending[0] ?? "");
    if (!SEPARATOR.test(token) || isText) {
      pending.push(token);
      continue;
    }
    const command = script.command(pending);
    pending = [];
    if (!command) continue;
    shell += separator + command;
    separator = token === "|" ? " | " : "\n";
  }
  return shell;
}
