import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { minuteOf } from "../../../model/time.ts";
import { RUNTIME_ROOT } from "../../../store/runtime.ts";
import { type Period, RECENT_DAYS } from "../activity.ts";
import type { Report } from "../report.ts";
import type { Status } from "../status.ts";
import { correctionRate, counted, figure, heardFrom, msPerHook } from "../wording.ts";
import { type Content, html, type Markup, weekBars } from "./markup.ts";
import { sectionsOf } from "./sections.ts";

function tile(label: string, value: number | undefined, note: Content, chart: Content): Markup {
  return html`<div class="tile"><dt>${label}</dt>
<dd><strong>${value === undefined ? "-" : figure(value)}</strong><span>${note}</span>${chart}</dd></div>`;
}

export function tiles({ stops, activity }: Status): Markup {
  const recent = activity?.recent;
  const bars = (key: Parameters<typeof weekBars>[1]) => activity && weekBars(activity.weeks, key);
  return html`<dl class="tiles">${[
    tile("Calls stopped", stops?.recent, stops && `${figure(stops.byInstincts)} by your instincts`, bars("stops")),
    tile("Corrections", recent?.corrections, recent && `in ${counted(recent.prompts, "prompt")}`, bars("corrections")),
    tile("Rules repeated", recent?.repeats, "said a second time", bars("repeats")),
    tile("Tokens added", recent?.tokens, recent && `over ${counted(recent.sessions, "session")}`, bars("tokens")),
  ]}</dl><p class="caption">Totals are for the last ${RECENT_DAYS} days. Each bar is a week.</p>`;
}

const COLUMNS: Record<string, (week: Period) => string> = {
  Sessions: ({ sessions }) => figure(sessions),
  Prompts: ({ prompts }) => figure(prompts),
  Corrections: (week) => (week.corrections ? `${figure(week.corrections)} (${correctionRate(week)})` : "0"),
  Repeated: ({ repeats }) => figure(repeats),
  Stops: ({ stops }) => figure(stops),
  Tokens: ({ tokens }) => figure(tokens),
  "Hook runs": ({ hooks }) => figure(hooks),
  "Each run": msPerHook,
};

/** Newest first, back to the first week in which anything happened. */
export function weekTable(weeks: readonly Period[]): Markup {
  const first = weeks.findIndex(({ hooks, prompts, repeats }) => hooks || prompts || repeats);
  const rows = weeks
    .slice(first)
    .reverse()
    .map(
      (week) =>
        html`<tr><th scope="row">${week.from}</th>${Object.values(COLUMNS).map((cell) => html`<td>${cell(week)}</td>`)}</tr>`,
    );
  const heads = ["Week of", ...Object.keys(COLUMNS)].map((name) => html`<th scope="col">${name}</th>`);
  return html`<div class="card scrolls" tabindex="0" role="group" aria-label="Figures by week">
<table><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

const OPENING =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="Ingrained">';

export function isReportPage(start: string): boolean {
  return start.startsWith(OPENING);
}

/** A browser hashes the text with its line ends made plain, whatever git did to the file. */
function asset(name: string) {
  const text = readFileSync(join(RUNTIME_ROOT, "templates", "report", name), "utf8").replaceAll("\r\n", "\n");
  return { text, source: `'sha256-${createHash("sha256").update(text).digest("base64")}'` };
}

function body(report: Report): Markup {
  const { project, at, off, problems, activity } = report;
  const sections = sectionsOf(report);
  const links = sections.map(
    ({ id, title, count }) => html`<a href="#${id}">${title} <span>${figure(count)}</span></a>`,
  );
  const warnings = [...problems, ...(off.length ? [`Switched off: ${off.join(", ")}.`] : [])];
  const heard = heardFrom(report);
  return html`<title>${project} · Ingrained</title>
<body>
<div class="side">
<p class="brand"><svg viewBox="0 0 24 24" aria-hidden="true">
<circle cx="12" cy="12" r="10.5"/><circle cx="11" cy="12.6" r="6.5"/><circle cx="10.3" cy="13" r="2.5"/>
</svg>Ingrained</p>
<nav aria-label="Sections"><a href="#overview">Overview</a>${links}${activity && html`<a href="#weeks">Weeks and cost</a>`}</nav>
</div>
<main id="overview">
<header class="top">
<div><h1>${project}</h1><p>${minuteOf(at)}${heard && ` · last heard from ${heard}`}</p></div>
<div class="tools" hidden>
<input type="search" aria-label="Search everything" aria-keyshortcuts="/" placeholder="Search (press /)" autocomplete="off">
<button type="button" id="theme"></button></div>
</header>
${warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
<p id="found" role="status"></p>
<section aria-label="Totals" data-figures>${tiles(report)}</section>
${sections.map(({ markup }) => markup)}
${
  activity &&
  html`<section id="weeks" aria-labelledby="weeks-title" data-figures>
<header><h2 id="weeks-title">Weeks and cost</h2>
<p>Tokens are estimated. A run's time includes Node's start.</p></header>${weekTable(activity.weeks)}</section>`
}
<footer>This page uses no network. It holds your prompts and commands, so read it before you pass it on.</footer>
</main>`;
}

/** One file that loads nothing. Its policy lets only its own style and script run, should escaping ever fail. */
export function renderPage(report: Report): string {
  const [style, script] = [asset("page.css"), asset("page.js")];
  const policy = `default-src 'none'; style-src ${style.source}; script-src ${script.source}; base-uri 'none'; form-action 'none'`;
  return `${OPENING}
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>${style.text}</style>
${body(report).markup}
<script>${script.text}</script>
`;
}
