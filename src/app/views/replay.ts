import type { Model } from "../../adapters/model/port.ts";
import { priceForCaps } from "../../adapters/model/prices.ts";
import { withPriceNote } from "../../budget/caps.ts";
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

export const HEADINGS = {
  wrongMerges: "Would have merged, but people closed or reverted it",
  wrongCloses: "Would have closed, but people merged it",
  holds: "What held most",
  blockers: "Findings that block",
  unknown: "Conditions that are unknown",
};

/** What must follow a count of wrong ones, or a zero would read as an all-clear. */
export function doubtText(kind: "wrongMerges" | "wrongCloses", { table: { unknown } }: Tally): string {
  const { merged, reverted, rejected, dropped } = unknown;
  const open = kind === "wrongCloses" ? merged : reverted + rejected + dropped;
  return open === 0 ? "" : `, and up to ${open} more among the unknown`;
}

export const labelOf = ({ id, url }: ReplayItem) => (url === null ? shortCommit(id) : `#${id}`);

export function itemsWith(ids: string[], { items }: Report): ReplayItem[] {
  const wanted = new Set(ids);
  return items.filter(({ id }) => wanted.has(id));
}

export function titleOf({ source, subject }: Report): string {
  return `${source === "shadow" ? "Shadow mode on" : "Replay of"} ${subject}`;
}

export function scopeOf({ source, items, model }: Report): string {
  const amount = count(items.length, source === "git" ? "commit" : "pull request");
  const days = items.map(({ endedAt }) => endedAt.slice(0, "YYYY-MM-DD".length)).sort();
  const period = [...new Set([days[0], days.at(-1)])].join(" to ");
  const reader = source === "shadow" ? "as recorded" : model ? `reviewed by ${model}` : "by the rules alone";
  return items.length === 0 ? amount : `${amount}, ${period}, ${reader}`;
}

/** Rounded down, so that 100% means all. */
export function shareText({ agreement: { agreed, compared } }: Tally): string {
  return compared === 0 ? "none" : `${Math.floor((agreed * 100) / compared)}%`;
}

export function comparedText({ summary: { agreement }, items }: Report): string {
  const leftOut = items.length - agreement.compared;
  return `${agreement.agreed} of ${agreement.compared} compared${leftOut > 0 ? `, ${leftOut} unknown` : ""}`;
}

export function usageText({ spent, summary: { usage } }: Report): string {
  const tokens = count(usage.inputTokens + usage.outputTokens, "token");
  const now =
    spent.calls === 0
      ? "this run asked no model"
      : `this run: ${count(spent.calls, "call")}, ${dollarsText(spent.costUsd)}`;
  return `${count(usage.calls, "call")}, ${tokens}; ${now}`;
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
