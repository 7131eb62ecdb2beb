import type { Report } from "../report.ts";
import { confidenceTrend, figure, promotionRates, suggestionCounts, suggestionRates } from "../wording.ts";
import { html, type Markup } from "./markup.ts";
import * as rows from "./rows.ts";

/** More than anyone pages through, and few enough for the page to open at once. */
const MOST_ROWS = 5000;

export interface Section {
  id: string;
  title: string;
  count: number;
  markup: Markup;
}

interface Listing<T> {
  /** Null when the store could not be read. */
  records: readonly T[] | null;
  row(record: T): Markup;
  about?: (string | null)[];
  /** Without it, an empty section is left out. */
  empty?: string;
}

function section<T>(title: string, { records, row, about = [], empty }: Listing<T>): Section[] {
  if (records?.length === 0 && !empty) return [];
  const id = title.toLowerCase().replace(" ", "-");
  const count = records?.length ?? 0;
  const cut = count > MOST_ROWS ? `The first ${figure(MOST_ROWS)} are here; \`ingrained report --json\` has all.` : "";
  const listed = records?.slice(0, MOST_ROWS).map((record) => {
    try {
      return row(record);
    } catch {
      return html`<li><p class="empty">This record is damaged.</p></li>`;
    }
  });
  const body = count
    ? html`<ul class="card">\n${listed}</ul><button type="button" class="more" hidden></button>`
    : html`<p class="card empty">${records ? empty : "This could not be read."}</p>`;
  const markup = html`<section id="${id}" aria-labelledby="${id}-title" data-list>
<header><h2 id="${id}-title">${title}</h2><p>${[...about, cut].filter(Boolean).join(" · ")}</p></header>
${body}</section>\n`;
  return [{ id, title, count, markup }];
}

export function sectionsOf({ records, instincts, suggestions }: Report): Section[] {
  return [
    section("Instincts", {
      records: records.instincts,
      row: rows.instinctRow,
      about: instincts
        ? [`${instincts.active} of ${instincts.limit} active`, confidenceTrend(instincts), promotionRates(instincts)]
        : [],
      empty: "Nothing learned yet. State a rule in a session, such as “Use pnpm, not npm”.",
    }),
    section("Stops", { records: records.stops, row: rows.stopRow, empty: "No call has had to be stopped." }),
    section("To review", { records: records.review, row: rows.reviewRow, about: ["Decide with ingrained review"] }),
    section("Team rules", { records: records.teamRules, row: rows.teamRuleRow }),
    section("Checkpoints", {
      records: records.checkpoints,
      row: rows.checkpointRow,
      about: ["Go back to one with ingrained undo ID"],
      empty: "No checkpoints yet.",
    }),
    section("Sessions", { records: records.sessions, row: rows.sessionRow, empty: "No session has been seen yet." }),
    section("Memory", { records: records.memory, row: rows.memoryRow }),
    section("Suggestions", {
      records: records.suggestions,
      row: rows.suggestionRow,
      about: suggestions ? [suggestionCounts(suggestions), suggestionRates(suggestions)] : [],
    }),
  ].flat();
}
