import { lazy } from "../model/lazy.ts";
import { wordSet } from "./plain.ts";
import { LOOKS, type Span, secretAt } from "./secret-values.ts";

/** Every telling name holds one of these. Those with a sign are everyday words without it, as in "session 3f2a…". */
export const NAME_HINTS =
  "pass pw secret token key cred auth bearer jwt cookie salt sig= signature= session= sessionid= session_id= sessid=".split(
    " ",
  );

/** "Password" in languages whose sentences the links below cannot read. */
export const OTHER_LANGUAGES =
  "비밀번호 패스워드 암호 パスワード 密码 密碼 口令 парол contraseña senha wachtwoord hasło şifre lösenord khẩu".split(
    " ",
  );

/** How far from a telling name a random word is taken for its value, whatever stands between them. */
const NEAR = { before: 40, after: 100 };

/** Before "key", these make it a secret. */
const SECRET_KEY = wordSet("api access secret private account master signing encryption license");
/** Before a telling word, these make it something else: `sort_key`, `max_token`, `--no-password`. */
const OTHER_KIND = wordSet(`public pub publishable sort primary foreign partition cache object idempotency routing
  max min num next page eos bos pad design no has is use ask show forgot`);
/** After a telling word, these name a fact about the secret: `PASSWORD_FILE`, `token_count`. */
const FACT = wordSet(`file path dir url uri endpoint name names id ids arn ref type kind count length len size limit
  ttl expiry expires at algorithm alg version prefix header field env var stdin command cmd helper store provider
  policy pattern regex label user username host`);
/** After a telling word, these only say which one it is: `DB_PASSWORD_STAGING`. */
const WHICH = wordSet(
  "prod production live staging stage dev development test qa uat local ci old new admin root value",
);

/** How a value must look at least, after this word of a name. */
function leastAfter(word: string, before: string | undefined, isUpperCase: boolean): number | undefined {
  if (/(?:passw(?:or)?[dt]|passphrase|passcode|secret|token|(?:api|access|secret|private)key)$/.test(word))
    return LOOKS.word;
  if (word === "key" && SECRET_KEY().has(before)) return LOOKS.word;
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
  const words = (name.replace(/session_id$/i, "session").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
  const isUpperCase = !/[a-z]/.test(name);
  let isLast = true;
  for (let word = words.pop(); word; word = words.pop()) {
    const least = leastAfter(word, words.at(-1), isUpperCase);
    if (least && OTHER_KIND().has(words.at(-1))) return undefined;
    if (least) return isLast ? least : least === LOOKS.word ? LOOKS.password : Math.max(least, LOOKS.hash);
    if (FACT().has(word)) return undefined;
    isLast &&= WHICH().has(word);
  }
  return undefined;
}

/**
 * What may stand between a name and its value, and how the value must then look: bare, and in quotes.
 * They read lower case, since a pattern that ignores case takes far longer to build.
 */
const links = lazy((): [link: RegExp, bare: number, quoted: number][] => {
  const { word, password, hash } = LOOKS;
  const link = (parts: TemplateStringsArray, ...pieces: string[]) => new RegExp(String.raw(parts, ...pieces), "y");
  const quote = String.raw`(?:\\{0,7}["'\x60]|&quot;)`;
  const gap = String.raw`(?:[ \t]|\\\r?\n){1,40}`;
  const close = String.raw`${quote}?[\])*]{0,2}`;
  const sign = String.raw`(?:${gap})?(?:(?:[:?+]|\|\|)?=>?|[:\uFF1A]\*{0,2}|<-)(?:${gap})?`;
  const type = String.raw`(?:\[\d*\]|\??: ?[\w&'<>[\]|?. ]{1,30}?| string)(?= ?=)`;
  const lineEnd = String.raw`(?:\r?\n|\\n)`;
  const setting = String.raw`(?:^|${lineEnd})[ \t-]{0,40}[\w.-]{0,60}(?:password|passwd|passphrase|_secret|_token|_key)`;
  const otherFields = String.raw`[\s,{\\]{1,60}(?:[-\w]{1,30} ?[= ] ?[\w"-]{1,40}\s{1,40}){0,2}?`;
  const valueField = String.raw`(?:${quote}|--)?(?:\w{0,9}value|default|body|secret-string)${quote}?`;
  const whose = String.raw`(?: \([^)\n]{1,60}\)| (?:for|of|on|to|in|at)(?: [^\s,;]{0,60}[^\s,;.]){1,6}?)?`;
  const is = "(?: (?:is|was|are|to|(?:should|will|must) be|=)(?: (?:now|still|just|(?:set|changed) to))?:?|:|['’]s)";
  const noCommit = String.raw`(?![\da-f]{7,12}\b)`;
  return [
    // NAME=value but not f(name=variable), ${NAME:-value}, <name>value</name>
    [link`=(?![=>])(?<!(?:\(|,\s)\s{0,40}\w{1,60}=)|:-|%3d|${close}>(?:<!\[cdata\[|(?=[^<\n]{1,160}</))`, word, word],
    // A line of YAML or INI. Elsewhere a bare word after a colon is a variable, a type or prose.
    [link`(?<=${setting}) ?[:=] (?=[a-z\d-]{4,80}(?:$|${lineEnd}))`, word, word],
    // Authorization: Basic value
    [link`${close}: ?${quote}?(?:bearer|basic|token|apikey) `, password, password],
    [link`${close}(?:${type})?${sign}`, password, word],
    // --name value, and in SQL: WITH PASSWORD 'value'
    [link`(?<=(?:^|\s)--?[\w-]{1,60})${gap}(?![a-z]{3,20}(?:ly|ed|ing)\s)`, word, word],
    [link`(?<=(?:with|encrypted|login|(?:user|role) \S{1,60})\s{1,40}password)\s{1,40}(?=e?${quote})`, word, word],
    // The value on the next line, in a call, next in a list, as a default, compared, or in a table
    [link`${close} ?[:=](?: [|>][+-]?)? ?${lineEnd}\s{0,40}(?:- )?(?![\w-]{1,60}:\s)`, password, password],
    [link`${close}(?:${sign}(?:new )?[\w.:[\]-]{0,40})?[([ ](?=${quote})`, password, password],
    [link`(?:${quote}[\])]?|=\(${quote}[^\s,]{1,60}),\s{0,40}(?=${quote})`, password, password],
    [link`${close} (?:(?:\|\||\?\?|or|[!=]==?) (?=${quote})| {0,40}\| )`, password, password],
    // The name is itself a value: name: NAME, value: value
    [link`${close}${otherFields}${valueField}(?: {0,20}[:=] ?| )`, password, password],
    // Prose: the password for staging is value, the credentials are user / value
    [link`${close}${whose}${is}${gap}(?:[\w@.-]{1,60} / )?${noCommit}`, password, password],
    // After "secret" alone, as in `kubectl get secret db-2`, comes a name more often than a value.
    [link`(?<!\ssecrets?)${close}${gap}${noCommit}`, password, password],
    [link`${gap}${noCommit}`, hash, hash],
  ];
});

/** A word with a digit, a symbol or odd capitals in it. Nothing else can look like more than a word. */
const holdsOddWord = (text: string) =>
  /[A-Za-z][\d_-]*\d|\d[A-Za-z]|\w[!@#$%^&*+?]\w|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z]/.test(text);

/** The links are slow to build, and most mentions of a name, as in `grep token src`, are followed by no value. */
function valueAfter(text: string, lower: string, [start, at]: Span, least: number): Span | undefined {
  const after = text.slice(at, at + NEAR.after);
  const mayBeOdd = holdsOddWord(after);
  const isGiven =
    text[start] === "-" || /^(?:\W{0,9}|&quot;| string )[=:>%\uFF1A]|^\s+E?\\*['"]| <-/.test(after.slice(0, 50));
  if (!mayBeOdd && !isGiven) return undefined;
  for (const [link, bare, quoted] of links()) {
    if (!mayBeOdd && quoted > LOOKS.word) continue;
    link.lastIndex = at;
    const span = link.test(lower) && secretAt(text, link.lastIndex, Math.max(least, bare), Math.max(least, quoted));
    if (span) return span;
  }
  return undefined;
}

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
      const span =
        offset + index >= from && /\d/.test(word) && holdsOddWord(word) && secretAt(text, offset + index, LOOKS.random);
      if (span) found.push(span);
    }
  }
  return found;
}

/** The first word in Latin letters after the name, if it looks like a password. */
export function passwordsInOtherLanguages(text: string): Span[] {
  const named = new RegExp(`(?:${OTHER_LANGUAGES.join("|")})[^\\n]{0,30}?(?<![!-9;<>-~])(?=[!-9;<>-~]{6})`, "gi");
  const latin = text.replace(/[^\t-~]/g, " ");
  return [...text.matchAll(named)].flatMap(({ index, 0: lead }) => {
    const span = secretAt(latin, index + lead.length, LOOKS.password);
    return span ? [span] : [];
  });
}

/** The values that a telling name gives away. */
export function namedSecrets(text: string): Span[] {
  const found: Span[] = [];
  const clear: Span[] = [];
  // Only this letter grows in lower case, which would shift every place after it.
  const lower = text.replaceAll("İ", "I").toLowerCase();
  const names = /(?:(?:api|access|secret|private|license) (?=key))?[\w-]+/g;
  for (let match = names.exec(lower); match; match = names.exec(lower)) {
    const end = names.lastIndex;
    const name = text.slice(match.index, end);
    const withSign = lower.slice(match.index, end + 1);
    const least = name.length <= 80 && NAME_HINTS.some((hint) => withSign.includes(hint)) && leastFor(name);
    // Test runners print "PASS: TestLogin2".
    if (!least || (name === "PASS" && text[end] !== "=")) continue;
    const span = valueAfter(text, lower, [match.index, end], least);
    if (span) {
      found.push(span);
      names.lastIndex = span[1];
    } else if (least < LOOKS.hash && name !== "pass") clear.push([match.index, end]);
  }
  return [...found, ...randomWordsNear(text, clear)];
}
