import { html } from "hono/html";
import type { Series } from "../../../../app/stats/series.ts";
import { dateOf, whole } from "./format.ts";
import type { Html } from "./layout.ts";

type Step = Series["steps"][number];
type Layer = [field: Exclude<keyof Step, "day">, name: string];

const TONES = ["review", "issue", "third"];

/** Stacked columns, the first layer lowest. With nothing to show there is no plot. */
export function plot({ days, steps }: Series, name: string, layers: Layer[]): Html | string {
  const totalOf = (step: Step, some = layers) => some.reduce((sum, [field]) => sum + step[field], 0);
  const peak = Math.max(...steps.map((step) => totalOf(step)));
  if (peak === 0) return "";
  const scaled = (amount: number) => ((amount * 100) / peak).toFixed(2);
  const columns = steps.map((step, place) => {
    const parts = layers.map(
      ([field], index) => html`<rect class="${TONES[index]}" x="${place * 10 + 1.5}" width="7"
        y="${scaled(peak - totalOf(step, layers.slice(0, index + 1)))}" height="${scaled(step[field])}"/>`,
    );
    const amounts = layers.map(([field, layer]) => `${layer}: ${whole(step[field])}`).join(", ");
    return html`<g><title>${days > 1 ? "From " : ""}${dateOf(step.day)}. ${amounts}</title>${parts}</g>`;
  });
  const title = `${name}, ${days === 1 ? "by day" : days === 7 ? "by week" : `every ${days / 7} weeks`}`;
  const keys = layers.map(([, layer], index) => html`<span class="key ${TONES[index]}">${layer}</span> `);
  const ends = [steps[0], steps.at(-1)].map((step) => html`<span>${step && dateOf(step.day)}</span>`);
  return html`<figure class="card padded">
    <figcaption class="axis"><span>${title}. Highest: ${whole(peak)}</span><span>${keys}</span></figcaption>
    <svg class="bars low" viewBox="0 0 ${steps.length * 10} 100" preserveAspectRatio="none" role="img"
      aria-label="${title}. The totals are above.">${columns}</svg>
    <div class="axis">${ends}</div>
  </figure>`;
}

/** A bar for each row, against the longest. */
export function bars(rows: { why: string; amount: number }[]): Html {
  const peak = Math.max(...rows.map(({ amount }) => amount));
  const items = rows.map(
    ({ why, amount }) => html`<li><span>${why}</span><strong>${whole(amount)}</strong>
      <svg viewBox="0 0 ${peak} 1" preserveAspectRatio="none" aria-hidden="true"><rect width="${amount}" height="1"/></svg></li>`,
  );
  return html`<ul class="card padded shares">${items}</ul>`;
}
