import { withoutTypedCode } from "../../text/markdown.ts";

const LOW_CONFIDENCE = 0.7;

const CHOOSING =
  /\b(?:should (?:we|i)\b[^.?!\n]*\b(?:or|migrate|move|switch|split|adopt|rewrite|replace)|(?:decid|choos|pick|torn|trade-?offs?)\w* between|which\b[^.?!\n]{0,60}\b(?:should (?:we|i)|is better|is best|would you)|decide whether|pros and cons|vs\.? (?!code)[^.!\n]{1,80}(?=\?)|architectur\w+ (?:decision|choice)|(?:design|propose|rethink) (?:an?|the|our) (?:\w+ )?architecture)\b/;
const STRUCTURAL =
  /\b(?:architectur\w+|micro-?services?|monolith|monorepo|serverless|event[- ](?:sourc\w+|driven)|cqrs|shard\w*|multi-?tenan\w+|data model|database|(?:message|job) (?:queue|broker|bus)|framework|kubernetes|postgres\w*|mysql|sqlite|mongo\w*|dynamo\w*|redis|kafka|rabbitmq|graphql|grpc)\b/;

/** A choice is being put, and it is about how the system is built. Both must be in the same few lines. */
export function isArchitectureDecision(prompt: string): boolean {
  const text = prompt.slice(0, 4000).toLowerCase();
  if (/\bconsult\b|second opinion/.test(text)) return false;
  return text.split(/\n\s*\n/).some((paragraph) => CHOOSING.test(paragraph) && STRUCTURAL.test(paragraph));
}

const AREAS = {
  authentication:
    / (?:o?auth[nz2]?|authenticat\w+|authori[sz](?:e|er|ation)|login|sign ?in|sso|saml|oidc|jwt|passwords?|rbac) /,
  payment: / (?:payments?|billing|payouts?|refunds?|stripe) /,
  "personal-data": / (?:pii|gdpr|hipaa|kyc|personal data|anonymi[sz]\w+) /,
};
const CODE = /\.(?:[cm]?[jt]s|py|go|rs|rb|java|kt|cs|php|swift|scala|exs?|sql|c|cc|cpp)$/;
const NOT_PRODUCT = / (?:tests?|specs?|e2e|mocks?|fixtures?|stories|examples?|docs?|node modules|vendor) /;

/** Judged by the words of the path, so that AUTHORS and author.ts are not authentication. Views and tests do not count. */
export function sensitiveAreaOf(path: string): string | undefined {
  if (!CODE.test(path)) return undefined;
  const words = ` ${path.replace(/[^A-Za-z\d]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ").toLowerCase()} `;
  if (NOT_PRODUCT.test(words)) return undefined;
  return Object.entries(AREAS).find(([, pattern]) => pattern.test(words))?.[0];
}

const ROUGHLY = "(?:(?:only|about|around|roughly|maybe|just) |~ ?)*";
const FIGURE = "(\\d{0,3}\\.?\\d{1,3}) ?(%|/ ?10{1,2}\\b)?";
const OWN_CONFIDENCE = [
  `(?:^[-# ]*(?:overall )?|[.!] |\\bmy )confidence(?: level| score)?(?: in [^.:\\n]{1,60}?)?(?::| is| =) ?${ROUGHLY}(?:${FIGURE}|low\\b)`,
  `\\bi(?:['’]m| am) ${ROUGHLY}${FIGURE} (?:confident|sure|certain)`,
];

/** Whether the agent's last word on its own confidence is under 0.7. A confidence in code, or of something else, is not. */
export function reportsLowConfidence(message: string): boolean {
  const prose = withoutTypedCode(message).replace(/`[^`\n]*`|\*/g, "");
  const reports = OWN_CONFIDENCE.flatMap((pattern) => [...prose.matchAll(new RegExp(pattern, "gim"))]);
  const last = reports.sort((a, b) => a.index - b.index).at(-1);
  if (!last) return false;
  const [, figure = "0", unit] = last;
  const scale = unit === "%" ? 100 : Number(unit?.slice(1) ?? 1);
  return Number(figure) / scale < LOW_CONFIDENCE;
}
