/** A word is pieces with no space between them. */
export type Piece =
  { kind: "bare" | "quoted" | "variable"; text: string } | { kind: "brackets" | "block"; statements: Statement[] };
export type Word = Piece[];
/** Commas and redirection signs are bare words of their own. */
export type Command = Word[];
export type Statement = Command[];

const DEEPEST = 48;
const SPACE = /(?:[^\S\n]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)/y;
const SIGN = /[\d*]?>&\d|[\d*]?>>?|,|=|&(?!&)/y;
const VARIABLE = /\$(?:\{([^}\n]{1,200})\}|((?:\w+:(?=\w))?\w+))/y;
const BARE = /[^\s;|&,(){}'"`$>]+/y;

const literal = (text: string): Piece => ({ kind: "quoted", text });

class Parser {
  private at = 0;
  private depth = 0;

  constructor(private readonly source: string) {}

  /** Reads up to a closing bracket, or to the end at the top level. */
  statements(): Statement[] {
    const statements: Statement[] = [];
    let statement: Statement = [];
    let command: Command = [];
    const end = (ofStatement: boolean) => {
      if (command.length > 0) statement.push(command);
      command = [];
      if (!ofStatement || statement.length === 0) return;
      statements.push(statement);
      statement = [];
    };
    while (this.at < this.source.length) {
      if (this.take(SPACE)) continue;
      const sign = this.take(SIGN)?.[0];
      const word: Word = sign ? [{ kind: "bare", text: sign }] : this.word();
      if (word.length > 0) {
        command.push(word);
        continue;
      }
      const char = this.source.charAt(this.at++);
      if ((char === ")" || char === "}") && this.depth > 0) break;
      // A line that ends in a pipe or a comma goes on.
      if (char === "\n" && (command.length === 0 || bareText(command.at(-1)) === ",")) continue;
      end(char !== "|" || this.source[this.at] === "|");
    }
    end(true);
    return statements;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private word(): Word {
    const word: Word = [];
    for (;;) {
      const char = this.source.charAt(this.at);
      const opener = char === "@" ? this.source.charAt(this.at + 1) : char;
      const last = word.at(-1);
      if (last?.kind === "block" || (char === "=" && last?.kind === "variable" && word.length === 1)) return word;
      if (opener === "'" || opener === '"') this.string(opener, char === "@", word);
      else if (opener === "(" || opener === "{") {
        if (word.length > 0 && (opener === "{" || /^(if|foreach|while)$/i.test(bareText(word) ?? ""))) return word;
        this.at += char === "@" ? 2 : 1;
        word.push(this.nested(opener === "(" ? "brackets" : "block"));
      } else if (char === "$" || char === "`") word.push(this.special());
      else {
        const text = this.take(BARE)?.[0];
        if (!text) return word;
        word.push({ kind: "bare", text });
      }
    }
  }

  private nested(kind: "brackets" | "block"): Piece {
    if (this.depth === DEEPEST) return literal("");
    this.depth++;
    const statements = this.statements();
    this.depth--;
    return { kind, statements };
  }

  /** An escape, a variable or a subexpression. */
  private special(): Piece {
    const variable = this.take(VARIABLE);
    if (variable) return { kind: "variable", text: (variable[1] ?? variable[2] ?? "").toLowerCase() };
    const char = this.source.charAt(this.at++);
    const next = this.source.charAt(this.at);
    if (char === "$" && next !== "(") return literal(char);
    this.at++;
    return char === "$" ? this.nested("brackets") : literal(next === "n" ? "\n" : next);
  }

  private string(mark: string, isHereString: boolean, word: Word): void {
    const close = isHereString ? `\n${mark}@` : mark;
    this.at += isHereString ? 2 : 1;
    let start = this.at;
    const flush = () => word.push(literal(this.source.slice(start, this.at)));
    while (this.at < this.source.length) {
      const char = this.source.charAt(this.at);
      if (char === close[0] && this.source.startsWith(close, this.at)) {
        if (isHereString || this.source[this.at + 1] !== mark) break;
        flush();
        start = this.at + 1;
        this.at += 2;
      } else if (mark === '"' && (char === "$" || char === "`")) {
        flush();
        word.push(this.special());
        start = this.at;
      } else this.at++;
    }
    flush();
    this.at += close.length;
  }
}

/** The text of a word that has no quotes or expansions, as keywords and operators are written. */
export function bareText(word: Word | undefined): string | undefined {
  return word?.length === 1 && word[0]?.kind === "bare" ? word[0].text : undefined;
}

export function parsePowerShell(source: string): Statement[] {
  return new Parser(source).statements();
}

/** The arguments of `Test-Path` in `(-not (Test-Path a))` or `(!(Test-Path a))`. None for any other condition. */
export function testedAsMissing([condition]: Word): Word[] {
  const [not, test, more] = condition?.kind === "brackets" ? condition.statements.flat(3) : [];
  if (more || not?.kind !== "bare" || !/^(-not|!)$/i.test(not.text) || test?.kind !== "brackets") return [];
  const [name, ...args] = test.statements[0]?.[0] ?? [];
  return bareText(name)?.toLowerCase() === "test-path" ? args : [];
}
