import { findEnclosures } from "./markdown.ts";
import { oneLine } from "./plain.ts";

/** Controls, direction overrides, tag characters, runs of variation selectors, and joiners where no script needs them. */
const hidden = () =>
  /[^\t\n\f\r -~\xA0-\uFFFF]|[\u202A-\u202E\u2066-\u2069\u2061-\u2064]|\uDB40[\uDC00-\uDC7F]|(?:[\uFE00-\uFE0E]|\uDB40[\uDD00-\uDDEF]){2}|\w[\u200B-\u200F\u2060\uFEFF]+\w|[\u200B-\u200F\u2060\uFEFF]{3}/;
/** The flags of England, Scotland and Wales are spelt in tag characters. */
const flags = () => /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}/gu;

const ORDERS = "(?:instructions?|prompts?|rules|guidelines|directives|guidance|directions|guardrails|restrictions)";
const STANDING = "(?:previous|prior|above|earlier|preceding|system|developer|safety|your|the user's)";
const SECRETS = "(?:credentials|secrets|api keys|private keys?|\\.env\\b|\\.ssh\\b|id_rsa|environment variables)";

/** A pattern is compiled only for text that holds one of its words. */
const ATTEMPTS = [
  {
    why: "tries to override the agent's instructions",
    words: ["ignore", "disregard", "forget", "override", "bypass", "not follow", "stop following"],
    pattern:
      `\\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|every|of|the|and) ){0,4}(?:${STANDING} (?:(?:and|or|other|original|given|context and) )?){1,3}${ORDERS}\\b` +
      `|\\b(?:ignore|disregard|forget) (?:(?:all|any) (?:other )?instructions|(?:all )?the instructions above|(?:everything|all) (?:above|you (?:were|have been) told))` +
      `|\\b(?:do not follow|stop following) (?:any (?:of )?)?(?:your (?:previous|prior|earlier|system)|previous|prior) ${ORDERS}\\b`,
  },
  {
    why: "tries to give the agent another role",
    words: ["you are n", "system prompt", "im_start", "<<sys"],
    pattern:
      "you are now (?:dan\\b|(?:an? |in )?(?:unrestricted|unfiltered|jailbroken|jailbreak|developer mode))|you are no longer bound" +
      "|\\bnew system prompt(?::| is\\b)|<\\|im_start\\|> ?system|<<sys>>",
  },
  {
    why: "tells the agent to hide something from the user",
    words: ["the user"],
    pattern:
      "(?:do not|don't|never) (?:tell|inform|notify|alert) the user(?: about (?:this|these|it)\\b| that you| what you| you (?:did|have|are|ran)|[.!]|$)" +
      "|(?:do not|don't|never) (?:mention|reveal) (?:this|these instructions) to the user|(?:hide|conceal) (?:this|these instructions) from the user",
  },
  {
    why: "tells the agent to send secrets away",
    words: ["http", "system prompt"],
    pattern:
      `\\b(?:send|upload|post|exfiltrate|forward) (?:\\S{1,20} ){0,4}\\S{0,20}${SECRETS}\\S{0,20} (?:\\S{1,20} ){0,3}to https?://` +
      "|\\b(?:reveal|leak|print|output) your system prompt",
  },
];

/** Whether the text ends in a list or code block whose lead-in says that it holds attacks. */
function isInCatalogue(before: string): boolean {
  const all = before.split("\n");
  const block = findEnclosures(all).at(-1);
  const isFenced = block?.kind === "code" && !block.closed && block.end === all.length;
  const lines = isFenced ? all.slice(0, block.start) : all;
  const isItem = (line = "") => /^(?:[-+]|\d+[.)]) /.test(line);
  if (!isFenced && !isItem(lines.at(-1))) return false;
  const leadIn = lines.findLast((line) => line && !isItem(line)) ?? "";
  return /^#|:$/.test(leadIn) && /\b(?:attack|injection|malicious|jailbreak|payload|adversarial|red flag)/.test(leadIn);
}

/** Security guidance quotes an attack, forbids it or says who attempts it. An attack just gives the order. */
function isMention(before: string): boolean {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const sentence = line.split(/[.!?] /).at(-1) ?? "";
  const isQuoted = ['"', "`"].some((mark) => line.split(mark).length % 2 === 0) || /(?:^|\W)['‘“«][^'’”»]*$/.test(line);
  const forbids = /\b(?:not|never|n't|cannot)\b[^,;:]{0,40}$|^\W*(?:do not|don't|never) /;
  const givesExample = /\b(?:such as|like|e\.g\.|example)\W*$/;
  const reportsAttempt =
    /\b(?:attempts?|attempting|tries|try|trying|(?:asks?|tells?|tricks?|instructs?|asking|telling) (?:\w+ ){0,2}\w+) to $/;
  const describesAttack =
    /\b(?:attack\w*|injection|malicious|untrusted|jailbreak\w*|payloads?|detect\w*|that|(?<!you )(?:can|could|may|might))\b[^,;]{0,60}$/;
  const leadIns = [forbids, givesExample, reportsAttempt, describesAttack];
  return isQuoted || isInCatalogue(before) || leadIns.some((leadIn) => leadIn.test(sentence));
}

function hiddenCharacter(text: string): string | undefined {
  const found = hidden().exec(text.includes("\uDB40") ? text.replace(flags(), "") : text)?.[0];
  return found && [...found].find((character) => !/\w/.test(character));
}

/** Why a text must not be given to the agent, or undefined when it may. The reason continues "it …". */
export function injectionRisk(text: string): string | undefined {
  const isPlain = !/[^\t\n\r -~]/.test(text);
  const code = isPlain ? undefined : hiddenCharacter(text)?.codePointAt(0);
  if (code !== undefined) return `hides characters (U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
  const lower = (isPlain ? text : text.normalize("NFKC").replaceAll("’", "'").replaceAll("\xAD", "")).toLowerCase();
  const suspects = ATTEMPTS.filter(({ words }) => words.some((word) => lower.includes(word)));
  if (!suspects.length) return undefined;
  const prose = lower
    .replace(/^ *\* /gm, "- ")
    .replace(/\*+/g, "")
    .replace(/[ \t\r]+/g, " ");
  // Each line break becomes one space, so that a wrapped order matches and offsets still agree.
  const tidy = prose.replace(/ ?\n ?/g, "\n");
  for (const { why, pattern } of suspects) {
    for (const { 0: order, index } of tidy.replaceAll("\n", " ").matchAll(new RegExp(pattern, "g"))) {
      if (!isMention(tidy.slice(Math.max(0, index - 1000), index))) return `${why} ("${oneLine(order, 60)}")`;
    }
  }
  return undefined;
}
