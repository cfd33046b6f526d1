import { setImmediate } from "node:timers/promises";
import { html } from "hono/html";
import { type Figures, figuresOf } from "../../../../app/stats/figures.ts";
import { isAllTime, periodOf } from "../../../../app/stats/period.ts";
import { type Counted, countedIn } from "../../../../app/stats/records.ts";
import { type Series, seriesOf } from "../../../../app/stats/series.ts";
import * as words from "../../../../app/views/stats.ts";
import { UsageError } from "../../../../domain/errors.ts";
import { pullRef } from "../../../../domain/pull-sign.ts";
import { whole } from "./format.ts";
import { type Frame, type Html, linkTo } from "./layout.ts";
import { numbers } from "./numbers.ts";
import type { Page } from "./page.ts";
import { empty, figures, prose } from "./parts.ts";
import { bars, plot } from "./plots.ts";

const PERIODS = [
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
  ["365", "A year"],
  [undefined, "All"],
] as const;

/** Only words and a few numbers, however many pull requests there are. */
function shownOf(all: Figures) {
  const { count, unpriced, medianDollars } = all.costPerPull;
  const cost = count === 0 ? "–" : unpriced === count ? "Unknown" : words.money(medianDollars);
  return {
    period: all.period,
    headline: [
      ["Reviewed", whole(all.pulls.reviewed)],
      ["Resolution rate", words.percent(all.resolutionRate)],
      ["Median time to review", words.span(all.timeToFirstReview.medianSeconds)],
      ["Median cost", cost],
    ] satisfies words.Line[],
    pulls: words.pullLines(all),
    holds: words.holdsOf(all),
    findings: words.findingRows(all),
    issues: words.conversationLines(all),
    costs: words.costLines(all),
    dearest: words.dearestOf(all),
    leftOut: words.leftOutOf(all),
  };
}

type Shown = ReturnType<typeof shownOf> & { series: Series };
type Data = { days: string | undefined } & ({ shown: Shown } | { refusal: string });

const isSum = ({ chosen, repositories }: Frame) => !chosen && repositories.length > 1;

export const figuresPage: Page<Data> = {
  section: "/stats",
  async read({ records, repositories, now, query }) {
    const [days, since, until] = [query.days, query.since, query.until].map((text) => text || undefined);
    let period: Figures["period"];
    try {
      period = periodOf({ days, since, until }, now);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { days: "", refusal: error.message };
    }
    const each: Counted[] = [];
    for (const { scope } of repositories)
      each.push(await countedIn(records.store, scope, (key, read) => records.attempt(key, read)));
    const counted = {
      pulls: each.flatMap(({ pulls }) => pulls),
      issues: each.flatMap(({ issues }) => issues),
      spend: each.flatMap(({ spend }) => spend),
    };
    // Each step takes a while over many pull requests, and webhooks are answered in between.
    await setImmediate();
    const series = seriesOf(counted.pulls, period, now);
    await setImmediate();
    return { days: since || until ? "" : days, shown: { ...shownOf(figuresOf(counted, period)), series } };
  },
  render(data, frame) {
    const title = "Figures";
    if ("refusal" in data) return { title, lead: data.refusal, body: periods(data.days, frame) };
    const { period, leftOut } = data.shown;
    return {
      title,
      lead: `${words.periodText(period)}${isSum(frame) ? ", with the repositories added up" : ""}.`,
      body: html`${periods(data.days, frame, period)}${sections(data.shown, frame)}
        <h2>Left out</h2>
        <ul class="card padded notes">${leftOut.map((sentence) => html`<li>${prose(sentence)}</li>`)}</ul>
        ${isAllTime(period) ? "" : html`<p class="quiet below">${words.DATING}</p>`}`,
    };
  },
};

function periods(chosen: string | undefined, frame: Frame, period?: Figures["period"]): Html {
  const path = linkTo("/stats", frame.chosen);
  const links = PERIODS.map(([days, name]) => {
    const address = days ? `${path}${path.includes("?") ? "&" : "?"}days=${days}` : path;
    return html`<a href="${address}" aria-current="${String(days === chosen)}">${name}</a>`;
  });
  const date = (name: "since" | "until", label: string) => html`<div>
    <label for="${name}">${label}</label><input type="date" id="${name}" name="${name}" value="${period?.[name] ?? ""}">
  </div>`;
  return html`<div class="periods">
    <nav aria-label="Period">${links}</nav>
    <details ${chosen === "" ? "open" : ""}><summary>Other dates</summary>
      <form class="finder" action="/stats">
        ${frame.chosen ? html`<input type="hidden" name="repo" value="${frame.chosen.scope}">` : ""}
        ${date("since", "From")}${date("until", "To")}<button>Show</button>
      </form>
    </details>
  </div>`;
}

function sections(shown: Shown, frame: Frame): Html {
  const { pulls, holds, findings, issues, costs, series } = shown;
  if (pulls.length + findings.length + issues.length + costs.length === 0)
    return empty("Nothing to count", "Reviews, merges, findings and their cost are counted here.");
  const dearest = shown.dearest.map(({ scope, number, text }): [Html, string] => {
    const repository = frame.repositories.find((one) => one.scope === scope);
    return [
      html`<a href="${linkTo(`/pulls/${number}`, repository)}">${isSum(frame) ? repository?.slug : ""}${pullRef(number, repository?.pullSign)}</a>`,
      text,
    ];
  });
  return html`${figures(shown.headline)}
    ${lines("Pull requests", pulls)}
    ${plot(series, "Reviewed", [["reviewed", "First reviews"]])}
    ${plot(series, "Merged", [
      ["byReeve", "By Reeve"],
      ["byOthers", "By others"],
    ])}
    ${holds.length > 0 ? html`<h2>Held, and why</h2>${bars(holds)}` : ""}
    ${findings.length > 0 ? findingsTable(findings) : ""}
    ${plot(series, "Findings", [
      ["fixed", "Fixed"],
      ["dismissed", "Dismissed"],
      ["ignored", "Ignored"],
    ])}
    ${lines("Issues", issues)}${lines("Cost", costs)}${lines("Dearest pull requests", dearest)}`;
}

function lines(heading: string, all: [label: Html | string, text: string][]): Html | string {
  if (all.length === 0) return "";
  const pairs = all.map(([label, text]) => html`<div><dt>${label}</dt><dd>${text}</dd></div>`);
  return html`<h2>${heading}</h2><dl class="card padded pairs">${pairs}</dl>`;
}

function findingsTable(rows: Shown["findings"]): Html {
  return html`<h2>Findings</h2>
    <div class="card padded">
      ${numbers("Severity or source", words.FINDING_HEADS, rows)}
      <p class="quiet below">${words.FINDINGS_MEANING}</p>
    </div>`;
}
