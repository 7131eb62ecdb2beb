import { lazy } from "../model/lazy.ts";
import { LOOKS, type Span, secretAt } from "./secret-values.ts";

/** Every telling name holds one of these. */
export const STEMS = "pass pw secret token key cred auth bearer jwt sig= signature= session sessid cookie salt".split(
  " ",
);

/** Before a telling word, these make it something else: `sort_key`, `max_token`, `--no-password`. */
const OTHER_KIND =
  "public pub publishable sort primary foreign partition cache object idempotency routing max min num next page eos bos pad design no has is use ask show forgot";
/** After a telling word, these name a fact about the secret: `PASSWORD_FILE`, `token_count`. */
const FACT =
  "file path dir url uri endpoint name names id ids arn ref type kind count length len size limit ttl expiry expires at algorithm alg version prefix header field env var stdin command cmd helper store provider policy pattern regex label user username host";
/** After a telling word, these only say which one it is: `DB_PASSWORD_STAGING`. */
const WHICH = "prod production live staging stage dev development test qa uat local ci old new admin root value base b";

const has = (list: string, word = "") => ` ${list} `.includes(` ${word} `);

/** How a value must look at least, after this word of a name. */
function leastAfter(word: string, before: string | undefined, isUpperCase: boolean): number | undefined {
  if (/(?:passw(?:or)?[dt]|passphrase|passcode|secret|token|(?:api|access|secret|private)key)$/.test(word))
    return LOOKS.word;
  if (word === "key" && has("api access secret private account master signing encryption license", before))
    return LOOKS.word;
  if (/^(?!(?:by|com|sur|ask|low|high)pass)\w*(?:pass|pwd)$|^(?:db)?pw$/.test(word))
    return (before && isUpperCase) || word.length > 4 ? LOOKS.word : LOOKS.password;
  if (/^(?:credentials?|creds|passwords|secrets|bearer)$/.test(word)) return LOOKS.password;
  if (word === "key" && before && isUpperCase) return LOOKS.password;
  return /key$|^(?:keys|tokens|auth|authorization|jwt|sig|signature|cookie|salt)$|sess(?:ion)?(?:id)?$/.test(word)
    ? LOOKS.hash
    : undefined;
}

/** Reads a name by its words, in any case style. Undefined when it does not tell of a secret. */
function leastFor(name: string): number | undefined {
  const words = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const isUpperCase = !/[a-z]/.test(name);
  let isLast = true;
  for (let word = words.pop(); word; word = words.pop()) {
    const least = leastAfter(word, words.at(-1), isUpperCase);
    if (least && has(OTHER_KIND, words.at(-1))) return undefined;
    if (least) return isLast ? least : least === LOOKS.word ? LOOKS.password : Math.max(least, LOOKS.hash);
    if (has(FACT, word)) return undefined;
    isLast &&= has(WHICH, word);
  }
  return undefined;
}

/** What may stand between a name and its value, and how the value must then look: bare, and in quotes. */
const links = lazy((): [link: RegExp, bare: number, quoted: number][] => {
  const { word, password } = LOOKS;
  const quote = String.raw`\\{0,7}["'\x60]`;
  const gap = String.raw`(?:[ \t]|\\\r?\n){1,40}`;
  const space = `(?:${gap})?`;
  const lineEnd = String.raw` ?(?:\r?\n|\\n)[ \t]{0,40}`;
  const close = String.raw`(?:${quote})?[\])*]{0,2}`;
  const type = String.raw`(?:\[\d*\]|\??: ?[\w&'<>[\]|?. ]{1,30}?| string)`;
  const sign = String.raw`(?:[:?+!]?={1,3}>?|[:：]\*{0,2}|<-)`;
  const scheme = "(?:(?:bearer|basic|token|apikey) )";
  const noCommit = String.raw`(?![\da-f]{7,12}\b)`;
  const link = (source: string) => new RegExp(source, "iy");
  return [
    // NAME=value, ${NAME:-value}, <name>value
    [link(String.raw`=(?![=>])|:-|%3D|${close}>(?=[^<\n]{1,160}</)`), word, word],
    // Authorization: Basic value
    [link(`${close}: ?(?:${quote})?${scheme}`), password, password],
    // A line of YAML or INI. In code, a bare word would be a variable or a type.
    [
      link(
        String.raw`(?<=(?:^|\n|\\n)[ \t-]{0,40}[\w.-]{0,60}(?:password|passwd|passphrase|_secret|_token|_key)) ?[:=] (?=[a-z\d-]{4,80}(?:$|\r?\n|\\n))`,
      ),
      word,
      word,
    ],
    [link(`${close}(?:${type}(?= ?=))?${space}${sign}${space}`), password, word],
    // --name value, and in SQL: WITH PASSWORD 'value'
    [link(String.raw`(?<=(?:^|\s)--?[\w-]{1,60})${gap}`), word, word],
    [
      link(String.raw`(?<=(?:with|encrypted|login|(?:user|role) \S{1,60})\s{1,40}password)\s{1,40}E?(?=${quote})`),
      password,
      word,
    ],
    // The value on the next line, in a call, as a default, or next in a list or a table
    [link(String.raw`${close} ?[:=](?: [|>][+-]?)?${lineEnd}(?:- )?(?![\w-]{1,60}:\s)`), password, password],
    [
      link(String.raw`${close}(?:${space}${sign}${space}(?:new )?[\w.:[\]]{0,40})?[([](?=${quote})`),
      password,
      password,
    ],
    [
      link(String.raw`${quote}[\])]?,\s{0,40}(?=${quote})|${close} (?:\|\||\?\?|or) (?=${quote})|${close} {1,40}\| `),
      password,
      password,
    ],
    // The name is itself a value: name: NAME, value: value
    [
      link(
        String.raw`${close}[\s,{\\]{1,60}(?:[-\w]{1,30} ?[= ] ?[\w"-]{1,40}\s{1,40}){0,2}?(?:${quote}|--)?(?:\w{0,9}value|default|body|secret-string)(?:${quote})?(?: {0,20}[:=] ?| )`,
      ),
      password,
      password,
    ],
    // Prose
    [
      link(
        String.raw`${close}(?: (?:for|of|on|to|in|at)(?: [^\s,;]{0,60}[^\s,;.]){1,6}?)?(?: (?:is|was|are|to|(?:should|will|must) be|=)(?: (?:now|still|just|(?:set|changed) to))?:?|:)${gap}${noCommit}`,
      ),
      password,
      password,
    ],
    [link(`${close}${gap}${noCommit}`), password, password],
  ];
});

function valueAfter(text: string, at: number, least: number): Span | undefined {
  for (const [link, bare, quoted] of links()) {
    link.lastIndex = at;
    const span = link.test(text) && secretAt(text, link.lastIndex, Math.max(least, bare), Math.max(least, quoted));
    if (span) return span;
  }
  return undefined;
}

/** How far from a telling name a random word is taken for its value, whatever stands between them. */
const NEAR = { before: 40, after: 100 };

function randomWordsNear(text: string, names: readonly Span[]): Span[] {
  const found: Span[] = [];
  let done = 0;
  for (const [start, end] of names) {
    const words = /(?<![^\s"'`“(=:,|>*])[^\s"'`“”()=:,;|<>\\[\]{}]{8,}/g;
    const from = Math.max(done, start - NEAR.before);
    // One character more at the start shows whether a word begins there.
    const offset = Math.max(0, from - 1);
    done = end + NEAR.after;
    for (const { index, 0: word } of text.slice(offset, done + 8).matchAll(words)) {
      const span = offset + index >= from && /\d/.test(word) && secretAt(text, offset + index, LOOKS.random);
      if (span) found.push(span);
    }
  }
  return found;
}

/** The values that a telling name gives away. */
export function namedSecrets(text: string): Span[] {
  const found: Span[] = [];
  const clear: Span[] = [];
  const names = /[\w-]+/g;
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [name] = match;
    const lower = name.toLowerCase();
    const least = name.length <= 80 && STEMS.some((stem) => lower.includes(stem.replace("=", ""))) && leastFor(name);
    const end = names.lastIndex;
    // On their own these are everyday words: "session 3f2a…", "PASS: TestLogin2".
    const isEveryday = least === LOOKS.hash ? /sess|^sig(?:nature)?$/.test(lower) : name === "PASS";
    if (!least || (isEveryday && text[end] !== "=")) continue;
    const span = valueAfter(text, end, least);
    if (span) {
      found.push(span);
      names.lastIndex = span[1];
    } else if (least < LOOKS.hash && lower !== "pass") clear.push([match.index, end]);
  }
  return [...found, ...randomWordsNear(text, clear)];
}
