import { lazy } from "../model/lazy.ts";
import { isRandom, LOOKS, type Span, secretAt } from "./secret-values.ts";

/** How the tokens of well-known services start. */
const PREFIXES = [
  "[sr]k[-_] gh[pousr]_ github_pat_ gl(?:pat|dt|rt|ptt|cbt|ft|ffct|imt|agent|oas|soat)- GR1348941 AIza ya29\\. GOCSPX-",
  "xox[a-z][.-] xapp- (?:npm|hf|api_org|gsk|whsec|sbp|r8|nfp|lin_api|ntn|secret|do[opr]_v1|shp(?:at|ss|ca|pa)|sntry[su])_",
  "(?:glsa|glc|fm[12][ar]?|fo1|ops|pnu|rdme|rubygems|tfp|sgp|sq[upa]|CLOJARS|dckr_pat|pscale_[a-z]+|sm_[aps]at|shippo|duffel)_",
  "(?:pypi|xai|pplx|tvly|nvapi|PMAK|AGE-SECRET-KEY|pul|sq0atp|sq0csp|p8e|dnkey|fio-u|HRKU|ico|s-s4t2..|NR(?:AK|II|JS))-",
  "(?:tk-us|xkeysib|bedrock-api-key|FLWSECK(?:_TEST)?)- (?:hv[sb]|dp\\.[ps]t|SG|dt0c01|\\w{14}\\.atlasv1|[ps]at|sl)\\. sha256~",
  "ATATT3 ABSK AKCp cmVmd LTAI EZ[AT]K EAA[AMC] AQVN eyJ ZXlK \\d{8,10}:AA [\\w~.]{3}\\dQ~ pat\\w{14}\\. \\w{4,6}\\.acc[_-]",
];
/** Tokens whose start alone says too little. */
const SHAPES = [
  "(?:AKIA|ASIA|ABIA|ACCA|A3T.)[A-Z\\d]{16} (?:SK|key-|dapi)[\\da-fA-F]{32} [\\da-f]{32}-us\\d+ API-[A-Z\\d]{26}",
  "A3-[A-Z\\d]{6}-[A-Z\\d-]{29,30} v1\\.0-[\\da-f]{24}-[\\da-f]+ \\w{36}_mmk access-(?:sandbox|development|production)-[\\da-f-]{36}",
  "4b1d(?=\\w{0,37}[G-Z])\\w{38} s\\.(?=\\w{0,23}\\d)[A-Za-z\\d]{24}\\b \\d{15,16}[|%][\\w-]{27,} FLWSECK_TEST-\\w{12}\\b",
  "(?:hooks\\.slack\\.com/[a-z]+|discord(?:app)?\\.com/api/webhooks|webhook\\.office\\.com/webhookb2)/[\\w/@+-]{20,}",
];

const token = lazy(() => {
  const anyOf = (lines: string[]) => lines.join(" ").replaceAll(" ", "|");
  // A letter may stand right before a token only if it ends an escape or a colour code.
  const start = String.raw`(?<=^|[\W_]|\\n|\[[\d;]{0,20}m|%[\dA-F]{2})`;
  return new RegExp(`${start}(?:${anyOf(SHAPES)}|(?:${anyOf(PREFIXES)})(?=([\\w+/=.~-]{16,60})))`, "g");
});

/** `sk-learn-contrib-lightning` and `secret_files/a1b2c3d4.txt` only start like tokens. */
function isTokenBody(body: string): boolean {
  return (
    /^[\w-]{0,24}[A-Za-z\d]{20}|^\d+-\w|^[^/]*[a-z][A-Z]{2}/.test(body) ||
    isRandom(body.replace(/^[a-z_.-]+\/.*|[\W_]/g, ""))
  );
}

/** Long names and commit hashes are common, and the pattern for tokens is slow to build. */
export function mayHoldToken(text: string): boolean {
  const isOdd = (run: string) =>
    !/^[\da-f-]{1,64}$/.test(run) && /\d.*\d|\d[a-z]|[A-Z][a-z]?[A-Z][a-z\d]|[a-z][A-Z]{2}|[A-Za-z\d]{20}/.test(run);
  return text.match(/[\w-]{16,}/g)?.some(isOdd) ?? false;
}

export function tokens(text: string): Span[] {
  const found: Span[] = [];
  const [pattern, rest] = [token(), /[\w+/=.~-]*(?<!\.)/y];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, body] = match;
    if (body && !isTokenBody(body)) continue;
    rest.lastIndex = pattern.lastIndex;
    if (body && rest.test(text)) pattern.lastIndex = rest.lastIndex;
    found.push([match.index, pattern.lastIndex]);
  }
  return found;
}

const spansOf = (text: string, pattern: RegExp): Span[] =>
  [...text.matchAll(pattern)].map(({ index, 0: all, 1: kept = "" }) => [index + kept.length, index + all.length]);

export function privateKeys(text: string): Span[] {
  return spansOf(
    text,
    /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z\d ]{0,60}-----|$)/g,
  );
}

export function addressPasswords(text: string): Span[] {
  return spansOf(
    text,
    /(:\/\/[^\s/:]{0,100}:(?!\$[\w{(]|[<{][\w{ -]{1,40}[>}]|\d+[/?"',]|\*+@)|:\/\/(?=\w{20,}@)|:(?=[^\s:$]{1,80}@tcp\())[^\s"]{1,300}?(?=@[^@\s"]{0,300}(?:[\s/"]|$))/g,
  );
}

/** Programs that take a secret without naming it, and what stands right before it. */
const COMMANDS: [programs: string, lead: string][] = [
  ["curl|http|https|xh", `\\s(?:-[a-zA-Z]{0,4}u|-[Ua]|--(?:proxy-)?user|--auth)[ =]*["']?[^\\s:]{0,80}:(?!//)`],
  ["mysql|mysqldump|mysqladmin|mariadb|7z|unrar", "\\s-p"],
  ["sshpass", "(?<=sshpass) +-p *"],
  ["docker login|podman login|az login|oc login|registry login|mongo|mongosh|mongodump|mongorestore", "\\s-p +"],
  ["redis-cli", "\\s(?:-a|AUTH|auth) +"],
  ["sqlcmd|bcp|zip|unzip|mosquitto_pub|mosquitto_sub", "\\s-P +"],
  ["ldapsearch|ldapadd|ldapmodify", "\\s-w +"],
  ["smbclient", "\\s-U *[^\\s%]{1,80}%"],
  ["htpasswd", "\\s-\\w{0,4}b\\w{0,4} +(?:\\S{1,200} +){1,2}(?=\\S{1,200} *(?:$|[\\n|;&>]))"],
  ["ssh-keygen", "\\s-[NP] +"],
  ["log in|Log in|login|sign in|Sign in", "\\s(?:as|with) \\S{1,60} / "],
  ["vault login", "(?<=login) +"],
  ["openssl", "\\s(?:-k +|pass:)"],
  ["secret set", "\\s(?:-b|--body|--value)(?!-)[ =]*"],
  ["identified|IDENTIFIED", "\\s(?:BY\\s+|by\\s+(?=\\\\?'))(?!RANDOM|PASSWORD)"],
];
/** What reads a secret from its input. */
const READERS = "password-stdin|with-token|secret (?:set|put|create)|env add|sudo -S|passwd| login";

export const COMMAND_HINTS =
  "curl |http |https |xh |mysql|mariadb|7z |unrar|pass|login|log in |sign in |keygen|mongo|redis-cli|sqlcmd|bcp |zip |mosquitto|ldap|smbclient|openssl|secret |env add|identified|with-token|sudo -s".split(
    "|",
  );

/** The rest of one command, which may go on over continued lines. */
const REST = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n|(?<! )&(?!&)){0,400}?`;

export function commandSecrets(text: string): Span[] {
  const leads = COMMANDS.flatMap(([programs, lead]) => {
    const named = programs.split("|").filter((program) => text.includes(program));
    return named.length ? `\\b(?:${named.join("|")})(?=\\s)${REST}${lead}` : [];
  });
  if (/\||<</.test(text) && new RegExp(READERS).test(text))
    leads.push(
      String.raw`\b(?:echo|printf) +(?:-n +|["']?%s(?:\\n)?["']? +)?(?=(?:"[^"\n]{1,300}"|'[^'\n]{1,300}'|[^\s|]{1,300})[\s\\]{0,40}\|[\s\\]{0,40}\b(?!grep|rg)${REST}(?:${READERS})\b)`,
      String.raw`(?:${READERS})\b${REST}<<(?:< *|-? ?["']?\w{1,40}["']?\n)`,
      String.raw`<<-? ?["']?\w{1,40}["']? *\|${REST}(?:${READERS})\b.{0,200}\n`,
    );
  return leads.flatMap((lead) => {
    const pattern = new RegExp(lead, "g");
    const found: Span[] = [];
    while (pattern.test(text)) {
      const span = secretAt(text, pattern.lastIndex, LOOKS.word);
      if (!span) continue;
      found.push(span);
      pattern.lastIndex = span[1];
    }
    return found;
  });
}
