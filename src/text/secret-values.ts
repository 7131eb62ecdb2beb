import { wordSet } from "./plain.ts";

// Patterns stand inside functions in the secret-* files, so that a hook which needs none of them builds none.

/** How much a value looks like a secret. The less its name and place say, the more of this is asked for. */
export const LOOKS = {
  /** `$TOKEN`, `<your key>`, a path, `true` */
  harmless: 0,
  /** `swordfish` */
  word: 1,
  /** `hunter22` */
  password: 2,
  /** Hexadecimal, as commits and ids are too. */
  hash: 3,
  random: 4,
} as const;

export type Span = [start: number, end: number];

/** Only this much of a value is judged, which keeps the time linear. */
const JUDGED = 160;

/** Whether it has a long stretch that does not read as words. */
export function isRandom(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
    const letters = pieces.filter((piece) => !/\d/.test(piece));
    const words = letters.filter(
      (piece) => piece.length > 2 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{6}/i.test(piece),
    );
    if (letters.join("").length < 2) return false;
    const oddPieces = pieces.length - words.length;
    return oddPieces > 3 || /\d[a-z]+\d+[a-z]/.test(run) || words.join("").length < letters.join("").length * 0.6;
  });
}

/** A variable, a substitution, a template, a placeholder or a search pattern. */
function standsForAnother(value: string, quote: string): boolean {
  if (/^\$(?:[A-Z_][A-Z\d_]*(?![a-z\d])\b|[{(]|\d$|env:)/.test(value)) return true;
  if (quote === "`" && value.includes(" ")) return true;
  if (/^\$[a-z_]/i.test(value)) return quote !== "'" && !isRandom(value);
  const template = /\[REDACTED|[$#]\{|\{\{|^(?:<.*>|\{[\w.[\]'"]*\}|%\(?\w+[%)]s?|\[[\w -]*\])$/;
  const placeholder = /^(?:[\w-]*(?:\.{3}|…|\*{3}|xxxx))?\W*$|^your[_ -]|[_-]here$|^<[a-z-]+ /i;
  const pattern = /\\[sSwdb][*+{]|\.[*+]\W*$|\[\^/;
  return [template, placeholder, pattern].some((kind) => kind.test(value));
}

/** A path, a file or an address. */
function isPlace(value: string): boolean {
  const path = /^(?:\.\.?\/|~\/|[A-Z]:\\|\/(?:[a-z]{3,}|Users)\/|(?:[a-z_-]{3,}\/){2})/;
  const address = /^(?:(?:[a-z][a-z\d+]*:)?\/\/[\w-]+[.:/@]|[a-z-]+\.[a-z]{2,4}\/|(?:arn|env|file):)/;
  const likeOne = /^[\w@.*-]*\/[\w@./:*-]*$|^[\w@.-]+\.[a-z]{1,6}(?::\d+)*(?:-\d+)?$/;
  return path.test(value) || address.test(value) || (likeOne.test(value) && !isRandom(value));
}

/** What stands where a secret could, in code, in settings and in talk about them. */
const COMMON_WORDS = wordSet(`true false null none undefined empty required optional enabled disabled default inherit
  include same-origin omit read write string number boolean text bytes unknown object value hidden redacted missing
  invalid expired wrong correct password secret token bearer basic flag option argument instead when with from that`);

/** `base64`, `v1.2`, `32-byte`, `2027-01-04`, `80:80` */
function isTechnical(value: string): boolean {
  const standard =
    /^(?:sha|base|utf|aes|rsa|[hre]s|ed|oauth|argon|pbkdf|u?int|uuid|tls|[vx])-?\d[\d.]*(?:-?[a-z]{1,7})?$/i;
  const amount = /^\W*\d+-?(?:[a-z]{1,2}|bits?|bytes?|char[a-z]*|digits?|min[a-z]*|hours?|days?)$/i;
  return standard.test(value) || amount.test(value) || /^\d+(?:[.:T-]\d+)+Z?$/.test(value);
}

export function looksOf(value: string, quote = ""): number {
  if (value.length < 4 || COMMON_WORDS().has(value.toLowerCase())) return LOOKS.harmless;
  if (standsForAnother(value, quote) || isTechnical(value) || isPlace(value)) return LOOKS.harmless;
  // Several words are a message, such as "Password is required", or else a passphrase.
  if (/\s/.test(value))
    return /^[A-Z][a-z]* .*[a-z]{3}/.test(value) && /pass|token|key|secret|\.$/i.test(value)
      ? LOOKS.harmless
      : LOOKS.word;
  if (!/[a-z]/i.test(value) || value.length < 6) return LOOKS.word;
  if (value.length >= 10 && isRandom(value)) return /^(?:0x)?[\da-f-]+$/i.test(value) ? LOOKS.hash : LOOKS.random;
  const hasSymbol = /[!@#$%^&*+?]/.test(value);
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value);
  if (hasSymbol && isMixed && (/\d/.test(value) || isRandom(value.replace(/\W/g, "")))) return LOOKS.random;
  const hasDigit = /\d(?:[a-z]|[A-Z]?$)|^\d/.test(value) && !/^[A-Z]+[_-][A-Z\d_]+$/.test(value);
  return hasDigit || /\w[!@#$%^&*]\w/.test(value) || isRandom(value) ? LOOKS.password : LOOKS.word;
}

/** Where a quoted value ends. In escaped JSON its quotes have backslashes, and a quote inside it has more. */
function closingQuote(rest: string, opening: string): number {
  const quote = opening.endsWith("“") ? "”" : opening;
  let at = rest.indexOf(quote);
  while (at > 0 && rest[at - 1] === "\\") at = rest.indexOf(quote, at + 1);
  return at;
}

/** A bare value ends where the next thing starts: `&`, `;`, `,` and `)` can also be part of a password. */
function bareLength(rest: string): number {
  const end = rest.search(/[\s"'`“”，。]|\\+[nrt"'\s]|<\/|\]\]>|&&|\|\||[&;,](?:[\w.-]+=|[a-z]+\b(?![^\s;]))|$/);
  let length = end;
  while (length && ".,;:)]}|>".includes(rest.charAt(length - 1))) length--;
  // A bracket that it opened itself is part of it.
  return /^[[{<]/.test(rest) ? end : length;
}

/** `getToken(user)`, `config.db.password`, `tokens[0]`, `Option<String>` */
function isCode(value: string): boolean {
  return (
    /^[!&*@:]?[A-Za-z_][\w-]*(?:[(<[]|=[^=]|(?:\??\.|::|->)[A-Za-z_])|^[([{=>|\\-]|^\d>/.test(value) &&
    (!/[\d@#%^]/.test(value) || looksOf(value) < LOOKS.hash || /^[([{]["'\\]/.test(value))
  );
}

/** The value that starts at `at`, without its quotes, if it looks enough like a secret. */
export function secretAt(text: string, at: number, least: number, leastIfQuoted = least): Span | undefined {
  const head = text.slice(at, at + JUDGED);
  const [lead = "", opening = ""] = /^[$@bruNE]?('\\'{2}|&quot;|\\*(?:"""|["'`“]))/.exec(head) ?? [];
  // This quote ends the string that the name was in.
  if (lead && /^(?:\s|[,;)\]}+|.][\s,;)"']|\+\w+[+,)]|$)/.test(head.slice(lead.length))) return undefined;
  const start = at + lead.length;
  const isQuoted = lead && closingQuote(head.slice(lead.length).replace(/\n.*/s, ""), opening) >= 0;
  const lengthIn = (rest: string) => (isQuoted ? closingQuote(rest, opening) : bareLength(rest));
  const value = text.slice(start, start + lengthIn(head.slice(lead.length)));
  if (!isQuoted && isCode(value)) return undefined;
  if (looksOf(value, opening.slice(-1)) < (isQuoted ? leastIfQuoted : least)) return undefined;
  return [start, start + lengthIn(text.slice(start))];
}
