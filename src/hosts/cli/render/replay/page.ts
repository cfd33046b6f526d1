import { html, raw } from "hono/html";
import {
  ACTION_WORDS,
  HEADINGS,
  headlinesOf,
  labelOf,
  outcomeWords,
  type Report,
  ruleEffectText,
} from "../../../../app/views/replay.ts";
import { ACTIONS, OUTCOMES, type ReplayItem } from "../../../../replay/item.ts";
import type { Count } from "../../../../replay/tally.ts";
import { placeOf } from "../../../../review/wording.ts";
import { forTerminal as shown } from "../../../../text/terminal.ts";
import { count } from "../../../../text/words.ts";
import { holdPlot, outcomePlot, TONES, timePlot, toneOf } from "./plots.ts";
import { STYLE } from "./style.ts";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** One page that needs nothing else. `html` escapes every value, and `shown` drops what would reorder or hide text. */
export async function replayPage(report: Report): Promise<string> {
  const { summary, items, notes } = report;
  const { title, scope, share, compared, cost, usage, merges, closes, held } = headlinesOf(report);
  const card = (name: string, { items, doubt }: typeof merges, says: string, id: string) =>
    html`<div class="${items.length > 0 && id !== "held" ? "wrong" : ""}">${items.length > 0 ? html`<a href="#${id}">${name}</a>` : name}<b>${items.length}</b><small>${says}${doubt}</small></div>`;
  const listed = ({ heading, items }: typeof merges, id: string) =>
    items.length > 0 && html`<h2 id="${id}">${heading}</h2>${itemTable(items, report, false)}`;
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta name="referrer" content="no-referrer">
<title>${shown(title)}</title><style>${raw(STYLE)}</style></head>
<body><h1>${shown(title)}</h1><p class="soft">${shown(scope)}</p>
<div class="cards">
<div>Agreement<b>${share}</b><small>${compared}</small></div>
${card("Wrong merges", merges, "People closed or reverted them", "merges")}
${card("Wrong closes", closes, "People merged and kept them", "closes")}
${card("Held what people kept", held, "Each would have waited for a person", "held")}
<div>Cost<b>${cost}</b><small>${usage}</small></div></div>
${notes.map((note) => html`<p class="note">${prose(note)}</p>`)}
<h2>Each one, oldest first</h2>${timePlot(items)}
<p class="legend">${Object.entries(TONES).map(([tone, says]) => html`<span><i class="${tone}"></i>${says}</span> `)}</p>
<div class="pair">
<section><h2>Reeve beside people</h2>${grid(report)}</section>
<section><h2>By what people did</h2>${outcomePlot(summary)}</section>
<section><h2>${HEADINGS.holds}</h2>${
    summary.holds.length === 0
      ? html`<p>Nothing.</p>`
      : html`${holdPlot(summary)}<p><small><i class="cautious"></i>People kept it, and no other condition held it.</small></p>`
  }</section>
<section>${counts(HEADINGS.unknown, summary.unknown)}${counts(HEADINGS.blockers, summary.blockers)}</section>
</div>
${ruleEffects(report)}${listed(merges, "merges")}${listed(closes, "closes")}${listed(held, "held")}
<h2>All ${items.length}</h2>${itemTable(items, report, true)}
</body></html>
`;
  return page.toString();
}

/** Reasons name commands, settings and code in backticks. */
function prose(text: string) {
  // The split gives plain text, a run of backticks, and the code that it encloses, in turn.
  return shown(text)
    .split(/(?<!`)(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)/s)
    .map((piece, index) => [piece, "", html`<code>${piece}</code>`][index % 3]);
}

function grid({ summary: { table } }: Report) {
  const rows = ACTIONS.map((action) => {
    const cells = OUTCOMES.map((outcome) => {
      const amount = table[action][outcome];
      return html`<td>${amount > 0 && html`<i class="${toneOf({ action, outcome })}"></i>`}${amount}</td>`;
    });
    return html`<tr><th scope="row">${ACTION_WORDS[action]}</th>${cells}</tr>`;
  });
  const heads = OUTCOMES.map((outcome) => html`<th scope="col">${outcome}</th>`);
  return html`<table class="grid"><thead><tr><td></td>${heads}</tr></thead><tbody>${rows}</tbody></table>`;
}

function ruleEffects({ summary: { rules }, items }: Report) {
  const lines = rules.map((rule) => html`<li>${prose(ruleEffectText(rule, items))}</li>`);
  return rules.length > 0 && html`<h2>${HEADINGS.rules}</h2><ul>${lines}</ul>`;
}

function counts(heading: string, all: Count[]) {
  const listed = all.map(({ name, items }) => `${shown(name)} (${items})`).join(", ");
  return all.length > 0 && html`<h2>${heading}</h2><p>${listed}</p>`;
}

function itemTable(items: ReplayItem[], report: Report, hasAnchors: boolean) {
  // What is unknown of every one is said once, above.
  const always = report.summary.unknown
    .filter((one) => one.items === report.items.length)
    .map(({ name }) => name);
  const rows = items.map((item) => {
    const label = /^https?:\/\//.test(item.url ?? "")
      ? html`<a href="${item.url}">${labelOf(item)}</a>`
      : labelOf(item);
    const author = [item.author, item.tier].filter(Boolean).join(", ");
    return html`<tr${hasAnchors && html` id="item-${item.id}"`}><td class="tight">${label}</td>
<td>${prose(item.title)}<br><small>${shown(author)}</small></td>
<td class="tight"><i class="${toneOf(item)}"></i>${ACTION_WORDS[item.action]}</td><td class="tight outcome">${outcomeWords(item)}</td>
<td>${reasons({ ...item, unknown: item.unknown.filter((name) => !always.includes(name)) })}</td></tr>`;
  });
  return html`<table class="items"><thead><tr><td></td><th>Title</th><th>Reeve</th><th>Outcome</th><th>Why</th></tr></thead><tbody>${rows}</tbody></table>`;
}

function reasons({ action, reason, holds, unknown, findings }: ReplayItem) {
  const held = holds.map(({ condition, why }) => html`<p><b>${condition}</b> ${prose(why)}</p>`);
  const found = findings.map(
    (finding) =>
      html`<li>${finding.severity}, ${shown(placeOf(finding))}, ${shown(finding.source)}: ${prose(finding.message)}</li>`,
  );
  return html`${(action === "unknown" || held.length === 0) && html`<p>${prose(reason)}</p>`}${held}
${found.length > 0 && html`<details><summary>${count(found.length, "finding")}</summary><ul>${found}</ul></details>`}
${unknown.length > 0 && html`<small>Unknown: ${unknown.join(", ")}</small>`}`;
}
