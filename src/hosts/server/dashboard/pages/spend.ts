import { html } from "hono/html";
import type { DaySpend, Spend } from "../../../../budget/spend.ts";
import { count } from "../../../../text/words.ts";
import { recentSpend, totalOf } from "../read/spend.ts";
import { dayOf, dollars, whole } from "./format.ts";
import type { Html } from "./layout.ts";
import { numbers } from "./numbers.ts";
import type { Page } from "./page.ts";
import { empty, figures, prose } from "./parts.ts";

const DAYS = 30;

/** A call with no known price is never shown as free. */
export function costOf(spend: Spend): string {
  if (spend.unpricedCalls === 0) return dollars(spend.dollars);
  return spend.unpricedCalls === spend.calls ? "Unknown" : `Over ${dollars(spend.dollars)}`;
}

const tokensOf = ({ inputTokens, outputTokens }: Spend) => inputTokens + outputTokens;

export const spendPage: Page<DaySpend[]> = {
  section: "/spend",
  read: ({ records, repositories, now }) => recentSpend(records, repositories, now, DAYS),
  render(days) {
    const total = totalOf(days);
    const heading = { title: "Spend", lead: `What the model has cost in the last ${DAYS} days.` };
    if (total.calls === 0)
      return {
        ...heading,
        body: empty("Nothing spent", "Each review, reply and fix is counted here, by day."),
      };
    const unpriced = `${count(total.unpricedCalls, "call")} had no known price, so the chart shows tokens. \`REEVE_MODEL_PRICE\` sets one.`;
    return {
      ...heading,
      body: html`${figures([
        ["Today", costOf(totalOf(days.slice(-1)))],
        [`In ${DAYS} days`, costOf(total)],
        ["Model calls", whole(total.calls + total.unservedCalls)],
        ["Tokens", whole(tokensOf(total))],
      ])}
        <h2>By day</h2>
        ${total.unpricedCalls > 0 ? html`<p class="warning">${prose(unpriced)}</p>` : ""}
        ${chart(days, total.unpricedCalls === 0)}
        ${table(days)}`,
    };
  },
};

function chart(days: DaySpend[], isPriced: boolean): Html {
  const sizeOf = (spend: Spend) => (isPriced ? spend.dollars : tokensOf(spend));
  const inWords = (size: number) => (isPriced ? dollars(size) : count(size, "token"));
  const peak = Math.max(...days.map((day) => sizeOf(totalOf([day]))));
  const height = (spend: Spend) => (peak === 0 ? 0 : (sizeOf(spend) * 100) / peak);
  const bar = (name: string, index: number, from: number, size: number) =>
    html`<rect class="${name}" x="${index * 10 + 1.5}" width="7" y="${(100 - from - size).toFixed(2)}" height="${size.toFixed(2)}"/>`;
  const bars = days.map(
    ({ day, review, issue, fix }, index) => html`<g>
      <title>${dayOf(day)}: ${inWords(sizeOf(review) + sizeOf(issue) + sizeOf(fix))}</title>
      ${bar("review", index, 0, height(review))}${bar("issue", index, height(review), height(issue) + height(fix))}
    </g>`,
  );
  const ends = [days[0], days[DAYS / 2], days.at(-1)].map(
    (one) => html`<span>${one && dayOf(one.day)}</span>`,
  );
  return html`<figure class="card padded">
    <figcaption class="axis">
      <span>Highest day: ${inWords(peak)}</span>
      <span><span class="key review">Reviews (below)</span> <span class="key issue">Issues and fixes (on top)</span></span>
    </figcaption>
    <svg class="bars" viewBox="0 0 ${DAYS * 10} 100" preserveAspectRatio="none" role="img"
      aria-label="Spend by day. The table below has the figures.">${bars}</svg>
    <div class="axis">${ends}</div>
  </figure>`;
}

function table(days: DaySpend[]): Html {
  const rows = days.toReversed().flatMap((day) => {
    const total = totalOf([day]);
    const cells = [whole(tokensOf(total)), ...[day.review, day.issue, day.fix, total].map(costOf)];
    return total.calls === 0 ? [] : { name: dayOf(day.day), cells };
  });
  return html`<div class="card padded">${numbers("Day", ["Tokens", "Reviews", "Issues", "Fixes", "Total"], rows)}</div>`;
}
