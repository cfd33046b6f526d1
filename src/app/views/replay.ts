import type { Model } from "../../adapters/model/port.ts";
import { priceForCaps } from "../../adapters/model/prices.ts";
import { withPriceNote } from "../../budget/caps.ts";
import { pullRef, refOf, signAt } from "../../domain/pull-sign.ts";
import type { Usage } from "../../domain/review.ts";
import type { Action, ReplayItem } from "../../replay/item.ts";
import type { Estimate } from "../../replay/reviewer.ts";
import type { Tally } from "../../replay/tally.ts";
import { count, dollarsText, shortCommit } from "../../text/words.ts";

/** It is printed as it is by `--json`. */
export type Report = {
  source: "forge" | "git" | "shadow";
  /** The repository, or the range. */
  subject: string;
  model: string | null;
  /** Every change was read, and every review that was due has finished. */
  complete: boolean;
  notes: string[];
  /** By this run. `summary.usage` includes the reviews that it found in the store. */
  spent: Usage;
  summary: Tally;
  items: ReplayItem[];
};

export const ACTION_WORDS: Record<Action, string> = {
  merge: "would merge",
  hold: "would hold",
  close: "would close",
  unknown: "unknown",
};

const WRONG_MERGES = "Would have merged, but people closed or reverted it";
const WRONG_CLOSES = "Would have closed, but people merged it";
const HELD_BUT_KEPT = "Would have held, but people merged and kept it";
export const HEADINGS = {
  holds: "What held most",
  rules: "What your merge rules would have changed",
  blockers: "Findings that block",
  unknown: "Conditions that are unknown",
};

export const labelOf = ({ id, url }: ReplayItem) =>
  url === null ? shortCommit(id) : refOf({ number: id, url });

export const outcomeWords = ({ outcome, endedByReeve }: ReplayItem) =>
  endedByReeve ? `${outcome === "merged" ? "merged" : "closed"} by Reeve` : outcome;

const MOST_CHANGED = 10;

export function ruleEffectText(
  { name, held, changed, unknown }: Tally["rules"][number],
  items: ReplayItem[],
): string {
  const ids = changed.slice(0, MOST_CHANGED).map((id) => pullRef(id, signAt(items[0]?.url)));
  const more = changed.length > MOST_CHANGED ? ", …" : "";
  const alone =
    changed.length > 0 ? `, and alone keeps ${changed.length} from merging (${ids.join(", ")}${more})` : "";
  return `${name}: holds ${held || "none"}${alone}${unknown > 0 ? `; unknown for ${unknown}` : ""}`;
}

/** What the terminal and the page both say of a report. */
export function headlinesOf(report: Report) {
  const { source, subject, items, summary, spent } = report;
  const {
    usage,
    agreement: { agreed, compared },
  } = summary;
  const { merged, reverted, rejected, dropped } = summary.table.unknown;
  const wrong = (heading: string, ids: Set<string>, open: number) => ({
    heading,
    items: items.filter(({ id }) => ids.has(id)),
    /** It must follow their count, or a zero would read as an all-clear. */
    doubt: open === 0 ? "" : `, and up to ${open} more among the unknown`,
  });
  const own = summary.endedByReeve.length;
  const unknown = items.length - compared - own;
  const now =
    spent.calls === 0
      ? "this run asked no model"
      : `this run: ${count(spent.calls, "call")}, ${dollarsText(spent.costUsd)}`;
  return {
    title: `${source === "shadow" ? "Shadow mode on" : "Replay of"} ${subject}`,
    scope: scopeOf(report),
    // Rounded down, so that 100% means all.
    share: compared === 0 ? "none" : `${Math.floor((agreed * 100) / compared)}%`,
    compared: `${agreed} of ${compared} compared${unknown > 0 ? `, ${unknown} unknown` : ""}${own > 0 ? `; left out: ${own} that Reeve itself merged or closed` : ""}`,
    cost: dollarsText(usage.costUsd),
    usage: `${count(usage.calls, "call")}, ${count(usage.inputTokens + usage.outputTokens, "token")}; ${now}`,
    merges: wrong(WRONG_MERGES, new Set(summary.wrongMerges), reverted + rejected + dropped),
    closes: wrong(WRONG_CLOSES, new Set(summary.wrongCloses), merged),
    held: wrong(HELD_BUT_KEPT, new Set(summary.heldButKept), 0),
  };
}

function scopeOf({ source, items, model }: Report): string {
  const amount = count(items.length, source === "git" ? "commit" : "pull request");
  const days = items.map(({ endedAt }) => endedAt.slice(0, "YYYY-MM-DD".length)).sort();
  const period = [...new Set([days[0], days.at(-1)])].join(" to ");
  const reader = source === "shadow" ? "as recorded" : model ? `reviewed by ${model}` : "by the rules alone";
  return items.length === 0 ? amount : `${amount}, ${period}, ${reader}`;
}

export function estimateText(
  { reviews, calls, inputTokens, dollars }: Estimate,
  model: Model,
  cap: number,
): string {
  if (reviews === 0) return "Expected cost: nothing. No review is due that the store does not hold.";
  const work = `${count(reviews, "review")} by ${model.name}: at least ${count(calls, "call")} and about ${count(inputTokens, "token")} in`;
  const stop = ` It stops short of ${dollarsText(cap)}.`;
  if (!dollars) return withPriceNote(`Expected cost: unknown. ${work}.${stop}`, priceForCaps(model));
  return `Expected cost: ${dollarsText(dollars.low)} to ${dollarsText(dollars.high)}, by how much the model looks up. ${work}.${stop}`;
}
