import { UNKNOWN } from "../../model/command.ts";
import { combine, environmentVariable, expandHome, expandWildcards, gather } from "../phrase.ts";
import type { Interpreter } from "./interpreter.ts";
import { descend, fill, narrow } from "./paths.ts";
import { throughShell } from "./processes.ts";
import { type StringToken, type Token, tokenize } from "./tokens.ts";
import { firstText, mapTexts, text, unknown, type Value } from "./value.ts";

const LONGEST_LIST = 64;
const ENVIRONMENT = /^(environ|env|\$?_?ENV|\$_SERVER)$/;

type Operator = (left: Value, right: Value, code: Interpreter) => Value;

const concatenate: Operator = (left, right) => {
  if (!left.items || left.items.length >= LONGEST_LIST) return { texts: combine(left.texts, right.texts) };
  const items = [...left.items, ...(right.items ?? [right]).slice(0, LONGEST_LIST)];
  return { texts: gather(items), items };
};

const equals: Operator = (left, right) => {
  narrow(left, right);
  return unknown;
};

const OPERATORS = new Map<string, Operator>([
  ["+", concatenate],
  [".", concatenate],
  ["/", (left, right) => ({ texts: combine(left.texts, right.texts, descend) })],
  ["%", (left, right, code) => (code.afford([left]) ? fill(left, right.items ?? [right], /%[sdr]/) : unknown)],
  ["==", equals],
  ["===", equals],
  ["||", (left) => left],
  ["??", (left) => left],
]);

/** `value[key]`. */
function index(value: Value, key: Value | undefined, code: Interpreter): Value {
  const name = firstText(key);
  if (ENVIRONMENT.test(value.name ?? "")) return text(environmentVariable(key?.name ?? name));
  if (value.name === "Dir") return mapTexts(key, expandWildcards);
  return name === UNKNOWN ? unknown : (value.items?.[Number(name)] ?? code.member(value, name));
}

/** Quotes are operators too: they splice values in, and some run, list or split what they hold. */
function applyQuotes({ parts: [start = "", ...parts], text: effect }: StringToken, code: Interpreter): Value {
  let texts = [typeof start === "string" ? start : ""];
  for (const part of parts) {
    texts = combine(texts, typeof part === "string" ? [part] : (code.evaluate(part.code).items?.[0] ?? unknown).texts);
  }
  const value = { texts };
  if (effect === "run") return code.call(unknown, { texts, items: [value] }, false, throughShell);
  if (effect === "glob") return mapTexts(value, (pattern) => expandWildcards(expandHome(pattern)));
  if (effect !== "words") return effect === "pattern" ? unknown : value;
  const items = firstText(value).trim().split(/\s+/).map(text);
  return { texts: gather(items), items };
}

const END: Token = { kind: "sign", text: "" };

/** Words that may stand before an expression without changing what it is. */
const FILLERS = new Set("await new const let var my our return async".split(" "));

/** `{ rm, unlink: drop } = fs`. */
function destructure({ code }: Reader, pattern: Token[], owner: Value): void {
  for (const [index, { kind, text: name }] of pattern.entries()) {
    const field = pattern[index - 1]?.text === ":" ? pattern[index - 2]?.text : name;
    if (kind === "name" && field) code.variables.set(name, code.member(owner, field));
  }
}

/** `from os import remove, system as run`. */
function readImport(reader: Reader): Value {
  const { code } = reader;
  const module = code.lookUp(reader.peek(1).text);
  reader.at += 2;
  do {
    const name = reader.peek(1).text;
    reader.at += reader.peek(2).text === "as" ? 4 : 2;
    code.variables.set(reader.peek(-1).text, code.member(module, name));
  } while (reader.peek().text === ",");
  return unknown;
}

/** `for f in list`, `for a, b in pairs` and `for my $f (list)`. Without a name, Perl's `$_` is meant. */
function readLoopHead(reader: Reader): Value {
  reader.at += reader.peek(1).text === "my" ? 2 : 1;
  const names: string[] = [];
  for (let more = reader.peek().kind === "name" && reader.peek().text !== "glob"; more; ) {
    names.push(reader.peek().text);
    more = reader.peek(1).text === ",";
    reader.at += more || reader.peek(1).text === "in" ? 2 : 1;
  }
  const list = reader.operation();
  if (names.length === 0) names.push("$_");
  const unpacked = list.items?.length === names.length ? list.items : [];
  for (const [index, name] of names.entries()) {
    const { texts } = names.length === 1 ? list : (unpacked[index] ?? unknown);
    reader.code.variables.set(name, { texts, contentOf: list.contentOf });
  }
  return unknown;
}

/** `def clean(folder)`. Each parameter stands for whatever the function is called with. */
function readDefinition(reader: Reader, parameters: Token[]): Value {
  const given = reader.code.define(reader.peek(1).text);
  const names = parameters.filter((_, index) => index === 0 || parameters[index - 1]?.text === ",");
  for (const [index, { text }] of names.entries()) reader.code.variables.set(text, given[index] ?? unknown);
  reader.at += 3;
  return unknown;
}

/** Reads an assignment, a loop head, a definition or an import, if one starts here. */
function readBinding(reader: Reader): Value | undefined {
  const token = reader.peek();
  if (token.text === "from" && reader.peek(2).text === "import") return readImport(reader);
  if (token.text === "for" || token.text === "foreach") return readLoopHead(reader);
  const third = reader.peek(2);
  if ((token.text === "def" || token.text === "function") && third.kind === "group" && third.text === "(")
    return readDefinition(reader, third.tokens);
  const sign = reader.peek(1).text;
  if (sign !== "=" && sign !== "of") return undefined;
  reader.at += 2;
  const value = reader.expression();
  if (token.kind === "name") reader.code.variables.set(token.text, value);
  else if (token.kind === "group") destructure(reader, token.tokens, value);
  return value;
}

/** The first name in the callback or block that follows stands for each item. */
function bindParameter({ tokens, at, code }: Reader, list: Value): void {
  let candidates = tokens.slice(at, at + 3);
  for (;;) {
    const first = candidates.find(
      ({ kind, text }) => kind !== "sign" && text !== "do" && text !== "function" && !FILLERS.has(text),
    );
    if (first?.kind === "name") code.variables.set(first.text, list.items ? { texts: list.texts } : list);
    if (first?.kind !== "group") return;
    candidates = first.tokens;
  }
}

const DEEPEST = 64;
const LONGEST_BRACKETLESS_CALL = 256;
const KEYWORDS = new Set("if unless else elif or and do end while with in of as for foreach".split(" "));
const ITERATORS = new Set("forEach map each each_child filter flatMap".split(" "));

/** Reads one run of tokens as expressions, once and in order. Control flow is ignored: every branch is taken to run. */
class Reader {
  at = 0;

  constructor(
    readonly tokens: Token[],
    readonly code: Interpreter,
  ) {}

  peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  /** Comma-separated items, or statements. Only in brackets can an item have a label. */
  list(inBrackets: boolean): Value {
    const items: Value[] = [];
    let named: Value["named"];
    let itemIsDue = true;
    while (this.at < this.tokens.length) {
      const token = this.peek();
      if (token.kind === "sign" && token.text !== "!") {
        this.at++;
        if (token.text === ",") itemIsDue = true;
        // Any other operator leaves the item unknown.
        else if (items.length > 0 && !itemIsDue && token.text !== "\n" && token.text !== ";") {
          items[items.length - 1] = token.text === "=>" ? { ...unknown, name: "=>" } : unknown;
        }
        continue;
      }
      if (itemIsDue && inBrackets && this.isLabel()) {
        this.at += 2;
        named ??= new Map();
        named.set(token.kind === "string" ? `${token.parts[0]}` : token.text, this.expression());
      } else {
        const value = this.expression();
        if (itemIsDue) items.push(value);
      }
      itemIsDue = false;
    }
    return { texts: gather(items), items, named };
  }

  /** Reads an expression that may bind a name. */
  expression(): Value {
    if (this.code.depth >= DEEPEST) {
      this.at++;
      return unknown;
    }
    while (FILLERS.has(this.peek().text)) this.at++;
    const value = this.code.deeper(() => readBinding(this) ?? this.operation());
    if (this.peek().text === "as") {
      this.code.variables.set(this.peek(1).text, value);
      this.at += 2;
    }
    return value;
  }

  /** Reads operands and the operators between them. */
  operation(): Value {
    let value = this.operand();
    for (;;) {
      const { kind, text: sign } = this.peek();
      const isAdjacent = kind === "string" && this.code.language === "python";
      const operator = isAdjacent ? concatenate : OPERATORS.get(sign);
      if (!operator) return value;
      if (!isAdjacent) this.at += this.peek(1).text === "\n" ? 2 : 1;
      value = operator(value, this.operand(), this.code);
    }
  }

  private isLabel(): boolean {
    const sign = this.peek(1).text;
    const { language } = this.code;
    return sign === ":" || (sign === "=" && language === "python") || (sign === "=>" && language !== "javascript");
  }

  private operand(): Value {
    const negated = this.peek().text === "!" || this.peek().text === "not";
    if (negated) this.at++;
    const token = this.peek();
    if (token.kind === "sign") return unknown;
    this.at++;
    if (KEYWORDS.has(token.text)) return unknown;
    let value = this.primary(token);
    for (let next = this.suffix(value, negated); next; next = this.suffix(value, negated)) value = next;
    return value;
  }

  private primary(token: Token): Value {
    if (token.kind === "string") return applyQuotes(token, this.code);
    if (token.kind !== "group") return this.bracketless(this.code.lookUp(token.text));
    const value = readGroup(token, this.code);
    return token.text === "(" && value.items?.length === 1 ? (value.items[0] ?? unknown) : value;
  }

  /** A member, a call, a tagged template or an index after a value. */
  private suffix(value: Value, negated: boolean): Value | undefined {
    const { code } = this;
    if (code.language === "javascript" && this.peek().text === "\n" && this.peek(1).text === ".") this.at++;
    const token = this.peek();
    if (token.kind === "sign") return this.member(value, token.text);
    if (token.kind === "string" && code.language === "javascript" && value.name) {
      this.at++;
      return code.call(value, { ...unknown, items: [applyQuotes(token, code)] });
    }
    if (token.kind !== "group" || (token.text === "{" && value.name !== "$ENV")) return undefined;
    this.at++;
    const inside = readGroup(token, code);
    return token.text === "(" ? code.call(value, inside, negated) : index(value, inside.items?.[0], code);
  }

  private member(owner: Value, sign: string): Value | undefined {
    const dotJoinsText = this.code.language === "perl" || this.code.language === "php";
    const reaches = sign === "." ? !dotJoinsText : sign === "->" || sign === "::" || sign === "?.";
    const { kind, text: name } = this.peek(1);
    if (!reaches || kind !== "name") return undefined;
    this.at += 2;
    if (ITERATORS.has(name)) bindParameter(this, owner);
    return this.bracketless(this.code.member(owner, name));
  }

  /** Ruby and Perl call a function without brackets. */
  private bracketless(callee: Value): Value {
    const { code, at: start } = this;
    if (code.language !== "perl" && code.language !== "ruby") return callee;
    if (this.peek().text === "(" || !code.meaningOf(callee)) return callee;
    const endsCall = ({ kind, text }: Token) =>
      kind === "sign" ? this.at === start || /^([\n;]|\|\||&&|)$/.test(text) : KEYWORDS.has(text);
    while (!endsCall(this.peek()) && this.at - start < LONGEST_BRACKETLESS_CALL) this.at++;
    const given = this.tokens.slice(start, this.at);
    // Perl's `unlink for @files` names the list after the call.
    if (/^for(each)?$/.test(this.peek().text) && code.depth < DEEPEST) code.deeper(() => readLoopHead(this));
    return code.call(callee, new Reader(given, code).list(true));
  }
}

function readGroup({ tokens, text: bracket }: Extract<Token, { kind: "group" }>, code: Interpreter): Value {
  // A comprehension names its variable after using it.
  const loop = code.language === "python" ? tokens.findIndex(({ text }) => text === "for") : -1;
  if (loop > 0) new Reader(tokens.slice(loop), code).list(false);
  const value = new Reader(loop > 0 ? tokens.slice(0, loop) : tokens, code).list(true);
  if (bracket === "{") value.named ??= new Map();
  return value;
}

export function read(source: string, code: Interpreter): Value {
  if (code.depth >= DEEPEST || !code.afford([text(source)])) return unknown;
  return new Reader(tokenize(code.language, source), code).list(false);
}
