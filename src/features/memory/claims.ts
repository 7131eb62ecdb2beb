import { stemmer } from "stemmer";
import { lazy } from "../../model/lazy.ts";

/** A sentence reduced to what it asserts. */
export interface Claim {
  /** Stems in order, without filler and negations. */
  words: string[];
  /** Where in `words` the first negation stood, or -1. */
  negatedAt: number;
  /** Where in `words` the subject ends, or -1. */
  predicateAt: number;
}

const wordSet = (words: string) => new Set(words.split(" "));

export const FILLER = wordSet(
  "a an the this that these those it its we i you our my your is are be been am do does has have of to in on at for with by as and so please always should must will here also just now",
);
const NEGATIONS = wordSet("not no never cannot avoid without non nicht kein pas jamais nunca не 안 못 금지");
const PREDICATES = wordSet(
  "is are was use uses using prefer require requires need needs run runs listens lives takes expires defaults set in on at to with = :",
);
/** A project has one of each, so naming another in the same sentence is a different answer to the same question. */
const RIVALS = lazy(() =>
  [
    "npm pnpm yarn bun",
    "pip uv poetry pipenv conda",
    "jest vitest mocha ava",
    "pytest unittest",
    "maven gradle",
    "webpack vite rollup esbuild parcel",
    "postgres postgresql mysql mariadb sqlite mongodb",
    "tabs spaces",
    "main master develop trunk",
    "rebase merge squash",
    "enabled disabled",
    "true false",
    "required optional",
    "before after",
    "passes fails",
  ].map((family) => family.split(" ").map(stemmer)),
);

/** Letters outside ASCII count as word characters: Unicode property classes cost a hook milliseconds to compile. */
const WORD =
  /[\w\u00C0-\u1FFF\u3040-\uD7FF]+(?:[./:@+-]+[\w\u00C0-\u1FFF\u3040-\uD7FF]+)*[+#]*|[=:<>]|[\uD800-\uDFFF]+/g;

export function readClaim(text: string): Claim {
  const plain = text
    .normalize()
    // As in "plan A", where it is no article.
    .replace(/(\w) A\b/g, "$1 a_")
    .toLowerCase()
    .replace(/\b(?:can|won)['’]t\b|n['’]t\b|\bno longer\b|\binstead of\b|\brather than\b/g, " not ")
    .replace(/\banymore\b|['’]s\b/g, "");
  const claim: Claim = { words: [], negatedAt: -1, predicateAt: -1 };
  for (const word of plain.match(WORD) ?? []) {
    if (claim.predicateAt < 0 && PREDICATES.has(word)) claim.predicateAt = claim.words.length;
    if (NEGATIONS.has(word) && claim.negatedAt < 0) claim.negatedAt = claim.words.length;
    else if (!FILLER.has(word) && word !== ":") claim.words.push(/^[a-z]+$/.test(word) ? stemmer(word) : word);
  }
  return claim;
}

const spelled = (words: readonly string[]) => ` ${words.join(" ")} `;

export function isSameClaim(a: Claim, b: Claim): boolean {
  return a.words.length > 0 && a.negatedAt === b.negatedAt && spelled(a.words) === spelled(b.words);
}

/** Whether `said` holds all of `claim`, in the same order and the same sense. */
export function covers(said: Claim, claim: Claim): boolean {
  const { length } = claim.words;
  if (length < 2) return isSameClaim(said, claim);
  return said.words.some((word, from) => {
    if (word !== claim.words[0]) return false;
    const negatedAt = said.negatedAt < 0 || said.negatedAt >= from + length ? -1 : Math.max(0, said.negatedAt - from);
    return negatedAt === claim.negatedAt && spelled(said.words.slice(from, from + length)) === spelled(claim.words);
  });
}

/** Two words in the same place that cannot both be right. A number in the subject only names another thing. */
function areRivals(a: string, b: string, inPredicate: boolean): boolean {
  if (RIVALS().some((family) => family.includes(a) && family.includes(b))) return true;
  return inPredicate && [/\d/, /\w[./]\w/].some((value) => value.test(a) && value.test(b));
}

/** For "use X, not Y": the claims "use X" and "do not use Y". */
function readings(claim: Claim): Claim[] {
  const { words, negatedAt } = claim;
  if (negatedAt < 2 || negatedAt >= words.length || claim.predicateAt >= negatedAt - 1) return [claim];
  const rejected = [...words.slice(0, negatedAt - 1), ...words.slice(negatedAt)];
  const chosen = [...words.slice(0, negatedAt), ...words.slice(negatedAt + 1)];
  return [claim, { ...claim, words: chosen, negatedAt: -1 }, { ...claim, words: rejected }];
}

function clash(a: Claim, b: Claim): boolean {
  if (a.words.length !== b.words.length || a.words.length < 2) return false;
  const [at, another] = a.words.flatMap((word, index) => (word === b.words[index] ? [] : index));
  if (at === undefined) return a.negatedAt < 0 !== b.negatedAt < 0;
  if (another !== undefined || a.negatedAt >= 0 || b.negatedAt >= 0) return false;
  return areRivals(a.words[at] ?? "", b.words[at] ?? "", a.predicateAt >= 0 && at >= a.predicateAt);
}

/** Only near-identical wordings are compared, since a false alarm would demote something true. */
export function contradicts(a: Claim, b: Claim): boolean {
  if (covers(a, b) || covers(b, a)) return false;
  if (clash(a, b)) return true;
  const [ours, theirs] = [a, b].map((claim) => (readings(claim).length > 1 ? readings(claim).slice(1) : [claim]));
  return ours?.some((one) => theirs?.some((other) => clash(one, other))) ?? false;
}

/** The sentences of an instruction file, with wrapped lines joined. */
export function claimsIn(markdown: string): Claim[] {
  return markdown
    .split(/\n\s*\n|\n(?=\s*(?:[-*+#|]|\d+[.)]))/)
    .flatMap((block) => {
      const sentences = block.split(/[.!?;]\s+/);
      return sentences.length > 1 ? [block, ...sentences] : sentences;
    })
    .map(readClaim);
}
