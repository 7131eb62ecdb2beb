import type { TeamRule } from "../../../checks/team-file.ts";
import type { CheckpointSummary } from "../../../features/checkpoints/lines.ts";
import type { Summary } from "../../../features/memory/sessions/summary.ts";
import type { MemoryItem } from "../../../features/memory/survey.ts";
import type { Evidence, Instinct } from "../../../features/rules/instincts/instinct.ts";
import { forceOf, isInForce } from "../../../features/rules/instincts/life-cycle.ts";
import { shortId } from "../../../features/rules/instincts/lookup.ts";
import type { SuggestionRecord } from "../../../features/skills/outcomes.ts";
import { hostTitle } from "../../../hosts/index.ts";
import { dayOf, minuteOf } from "../../../model/time.ts";
import { clip } from "../../../text/plain.ts";
import type { Item } from "../queue.ts";
import type { Stop } from "../status.ts";
import { counted } from "../wording.ts";
import { type Content, confidenceLine, html, type Markup } from "./markup.ts";

const EVENTS_SHOWN = 20;
const TRIGGER_TAGS = {
  prompt: "prompt",
  stop: "turn end",
  command: "before",
  noticed: "after",
  undo: "before",
  restored: "after",
};

interface Row {
  /** A word or two. The style sheet colours some of them. */
  tag: string;
  title: Content;
  note: Content[];
  aside?: Content;
  /** Shown when the row is opened. Empty ones are left out. */
  facts?: Record<string, Content>;
}

function row({ tag, title, note, aside, facts = {} }: Row): Markup {
  const notes = note.filter(Boolean).map((text, index) => html`${index > 0 && " · "}${text}`);
  const head = html`<span class="tag" data-tag="${tag}">${tag}</span>
<span class="main"><span class="title">${title}</span> <span class="note">${notes}</span></span>
<span class="aside">${aside}</span> `;
  const listed = Object.entries(facts).flatMap(([name, fact]) =>
    fact ? html`<dt>${name}</dt> <dd>${fact}</dd> ` : [],
  );
  return listed.length
    ? html`<li><details><summary class="row">${head}</summary><dl>${listed}</dl></details></li>\n`
    : html`<li><div class="row">${head}</div></li>\n`;
}

const code = (text: string) => html`<code>${text}</code>`;
const lines = (items: readonly Content[]) => items.length > 0 && items.map((item) => html`<p>${item}</p> `);

export function reviewRow({ id, kind, text, why, evidence, decisions }: Item): Markup {
  const facts = { Evidence: lines(evidence), Choices: decisions.join(", "), Id: code(id) };
  return row({ tag: kind, title: text, note: [why], facts });
}

function instinctTag(instinct: Instinct): string {
  if (isInForce(instinct)) return forceOf(instinct);
  return instinct.status === "pruned" ? "archived" : instinct.status;
}

export function instinctRow(instinct: Instinct): Markup {
  const { behavior, quote, origin, created_at, times_applied, confidence, evidence, check } = instinct;
  const said = quote === behavior ? "Your words" : quote && html`You said <q>${quote}</q>`;
  const describe = ({ at, kind, confidence, detail }: Evidence) =>
    html`<time>${minuteOf(at)}</time> <b>${kind}</b> ${confidence.toFixed(2)} · ${detail}`;
  return row({
    tag: instinctTag(instinct),
    title: behavior,
    note: [
      said || `Origin: ${origin}`,
      dayOf(created_at),
      times_applied > 0 && `held ${instinct.times_succeeded} of ${counted(times_applied, "time")}`,
      instinct.times_repeated > 0 && `repeated ${counted(instinct.times_repeated, "time")}`,
    ],
    aside: html`${confidenceLine(evidence, confidence)}<b>${confidence.toFixed(2)}</b>`,
    facts: {
      When: instinct.observation,
      Check: check && code(JSON.stringify(check.when)),
      Skill: instinct.promoted_to_skill,
      "Team rule": instinct.shared_as,
      Events: lines(evidence.slice(-EVENTS_SHOWN).reverse().map(describe)),
      "All of it": code(`ingrained why ${shortId(instinct)}`),
    },
  });
}

export function teamRuleRow({ id, title, priority, text, check }: Omit<TeamRule, "file" | "scope">): Markup {
  const facts = { Text: text !== title && clip(text, 2000), Check: check && code(JSON.stringify(check.when)) };
  return row({ tag: priority.toLowerCase(), title, note: [id], facts });
}

export function stopRow({ at, verdict, subject, reason, rules, host, session }: Stop): Markup {
  return row({
    tag: verdict === "deny" ? "stopped" : "asked",
    title: code(subject),
    note: [reason],
    aside: minuteOf(at),
    facts: { Rule: rules.join(", "), Host: host && hostTitle(host), Session: session },
  });
}

export function checkpointRow({ id, at, trigger, subject, counts, skipped }: CheckpointSummary): Markup {
  const isTurn = trigger === "prompt" || !subject;
  const untitled = trigger === "noticed" ? "A deletion" : `At the ${trigger === "stop" ? "end" : "start"} of a turn`;
  return row({
    tag: TRIGGER_TAGS[trigger],
    title: isTurn ? subject || untitled : code(subject),
    note: [counted(counts.files, "file"), skipped.length > 0 && `${skipped.length} skipped`, `id ${id}`],
    aside: minuteOf(at),
  });
}

export function sessionRow({ host, asked, branches, files, commits, test, updatedAt, ...summary }: Summary): Markup {
  return row({
    tag: host ? hostTitle(host) : "session",
    title: asked[0] ?? "No request",
    note: [branches.at(-1), counted(files.length, "file"), commits.length > 0 && counted(commits.length, "commit")],
    aside: minuteOf(updatedAt),
    facts: {
      "Then asked": lines(asked.slice(1)),
      Files: files.join(", "),
      Commits: lines(commits),
      Decided: lines(summary.decisions),
      "Last test": test && html`${code(test.command)}: ${test.outcome}`,
      Open: lines([...summary.open, ...summary.noted]),
      Session: summary.session,
    },
  });
}

export function memoryRow({ text, context, file, line, confidence, verified, stale, reviews }: MemoryItem): Markup {
  const standing = stale ? "stale" : confidence;
  const note = [context, `${file}:${line}`];
  return row({ tag: reviews.length ? "review" : standing, title: text, note, aside: verified });
}

export function suggestionRow({ skill, reason, confidence, outcome, used, at }: SuggestionRecord): Markup {
  const note = [reason, `confidence ${confidence.toFixed(2)}`];
  return row({ tag: used ? "used" : outcome, title: skill, note, aside: minuteOf(at) });
}
