import { html } from "hono/html";
import { ACTION_WORDS, labelOf, outcomeWords } from "../../../../app/views/replay.ts";
import { ACTIONS, OUTCOMES, type ReplayItem } from "../../../../replay/item.ts";
import { agrees, type Pair, type Tally } from "../../../../replay/tally.ts";
import { forTerminal } from "../../../../text/terminal.ts";

/** The class that colours an item, or a cell of the table. */
export function toneOf(pair: Pair) {
  const isAgreed = agrees(pair);
  if (isAgreed === undefined) return "unknown";
  if (isAgreed) return "agreed";
  return pair.action === "hold" ? "cautious" : "wrong";
}

export const TONES: Record<ReturnType<typeof toneOf>, string> = {
  agreed: "agrees",
  cautious: "held what people kept",
  wrong: "wrong merge or close",
  unknown: "not compared",
};

type Part = { amount: number; tone: string; says: string };
type Bar = { label: string; parts: Part[] };

const totalOf = (parts: Part[]) => parts.reduce((sum, { amount }) => sum + amount, 0);

/** Only the bars are drawn, so that the words keep their size on a phone. */
function bars(name: string, rows: Bar[]) {
  const most = Math.max(1, ...rows.map(({ parts }) => totalOf(parts)));
  const drawn = rows.map(({ label, parts }) => {
    const rects = parts.map(
      ({ amount, tone, says }, index) =>
        html`<rect class="${tone}" x="${totalOf(parts.slice(0, index))}" width="${amount}" height="1"><title>${amount} ${says}</title></rect>`,
    );
    const told = parts.map(({ amount, says }) => `${amount} ${says}`).join(", ");
    return html`<span>${forTerminal(label)}</span><svg role="img" aria-label="${told}" viewBox="0 0 ${most} 1" preserveAspectRatio="none">${rects}</svg><span>${totalOf(parts)}</span>`;
  });
  return html`<div class="bars" role="group" aria-label="${name}">${drawn}</div>`;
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
  const squares = items.map((item) => {
    const says = `${labelOf(item)} ${forTerminal(item.title).replaceAll("`", "")}: ${ACTION_WORDS[item.action]}; ${outcomeWords(item)}`;
    return html`<a href="#item-${item.id}" class="${toneOf(item)}" title="${says}"></a>`;
  });
  return html`<div class="strip" role="group" aria-label="Each one, oldest first">${squares}</div>`;
}
