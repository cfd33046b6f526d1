import { html } from "hono/html";
import { ACTION_WORDS, labelOf } from "../../../../app/views/replay.ts";
import { ACTIONS, OUTCOMES, type ReplayItem } from "../../../../replay/item.ts";
import { agrees, type Tally } from "../../../../replay/tally.ts";
import { forTerminal } from "../../../../text/terminal.ts";
import { clip } from "../../../../text/words.ts";

const [WIDTH, LABELS, ROW, NUMBERS] = [520, 150, 28, 44];
const STRIP = { width: 1050, cell: 18, gap: 3 };

/** The class that colours an item, or a cell of the table. */
export function toneOf(pair: Pick<ReplayItem, "action" | "outcome">) {
  const isAgreed = agrees(pair);
  if (isAgreed === undefined) return "unknown";
  if (isAgreed) return "agreed";
  return pair.action === "hold" ? "cautious" : "wrong";
}

export const TONES: Record<ReturnType<typeof toneOf>, string> = {
  agreed: "agrees",
  cautious: "held what people kept",
  wrong: "wrong merge or close",
  unknown: "unknown",
};

type Part = { amount: number; tone: string; says: string };
type Bar = { label: string; parts: Part[] };

const totalOf = (parts: Part[]) => parts.reduce((sum, { amount }) => sum + amount, 0);

function bars(name: string, rows: Bar[]) {
  const unit = (WIDTH - LABELS - NUMBERS) / Math.max(1, ...rows.map(({ parts }) => totalOf(parts)));
  const xAfter = (parts: Part[]) => (LABELS + totalOf(parts) * unit).toFixed(1);
  const drawn = rows.map(
    ({ label, parts }, row) => html`<g transform="translate(0 ${row * ROW})">
      <text x="${LABELS - 8}" y="18" text-anchor="end">${clip(label, 18)}</text>
      ${parts.map(
        ({ amount, tone, says }, index) =>
          html`<rect class="${tone}" x="${xAfter(parts.slice(0, index))}" y="4" width="${(amount * unit).toFixed(1)}" height="20"><title>${amount} ${says}</title></rect>`,
      )}
      <text x="${xAfter(parts)}" dx="6" y="18">${totalOf(parts)}</text></g>`,
  );
  return html`<svg role="img" aria-label="${name}" viewBox="0 0 ${WIDTH} ${rows.length * ROW}">${drawn}</svg>`;
}

export function outcomePlot({ table }: Tally) {
  const rows = OUTCOMES.map((outcome) => ({
    label: outcome,
    parts: ACTIONS.map((action) => ({
      amount: table[action][outcome],
      tone: toneOf({ action, outcome }),
      says: ACTION_WORDS[action],
    })),
  }));
  return bars("What Reeve would have done, by what people did", rows);
}

export function holdPlot({ holds }: Tally) {
  const rows = holds.map(({ name, items, alone }) => ({
    label: name,
    parts: [
      { amount: alone, tone: "cautious", says: "that people kept, held by this alone" },
      { amount: items - alone, tone: "other", says: "others" },
    ],
  }));
  return bars("How many each condition held", rows);
}

/** One square an item, oldest first. A wrong one is round, so that colour is not all that tells it. */
export function timePlot(items: ReplayItem[]) {
  const step = STRIP.cell + STRIP.gap;
  const perRow = Math.floor(STRIP.width / step);
  const squares = items.map((item, index) => {
    const tone = toneOf(item);
    const says = `${labelOf(item)} ${forTerminal(item.title)}: ${ACTION_WORDS[item.action]}; ${item.outcome}`;
    return html`<a href="#item-${item.id}"><rect class="${tone}" x="${(index % perRow) * step}" y="${Math.floor(index / perRow) * step}" width="${STRIP.cell}" height="${STRIP.cell}" rx="${tone === "wrong" ? STRIP.cell / 2 : 3}"><title>${says}</title></rect></a>`;
  });
  return html`<svg role="group" aria-label="Each one, oldest first" viewBox="0 0 ${STRIP.width} ${Math.ceil(items.length / perRow) * step}">${squares}</svg>`;
}
