// The words for the figures, which the terminal and the dashboard share.
import type { Spend } from "../../budget/spend.ts";
import { HOLD_CAUSES } from "../../domain/hold-causes.ts";
import { count } from "../../text/words.ts";
import type { Figures, Mergers } from "../stats/figures.ts";
import type { Tally } from "../stats/findings.ts";
import { sum, type Times } from "../stats/measures.ts";
import { isAllTime, type Period } from "../stats/period.ts";

export type Line = [label: string, text: string];

const DEAREST = 5;
const CAUSES = new Map<string, string>(Object.entries(HOLD_CAUSES));

const whole = (amount: number) => amount.toLocaleString("en");
const ifAny = <T>(amount: number, ...shown: T[]) => (amount > 0 ? shown : []);

export const percent = (share: number | null) => (share === null ? "–" : `${Math.round(share * 100)}%`);

export function money(dollars: number | null): string {
  if (dollars === null) return "price unknown";
  if (dollars > 0 && dollars < 0.0001) return "under $0.0001";
  const digits = dollars > 0 && dollars < 0.1 ? 4 : 2;
  return `$${dollars.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function span(seconds: number | null): string {
  if (seconds === null) return "–";
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7_200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3_600)} h` : `${Math.round(seconds / 86_400)} days`;
}

export function periodText({ since, until }: Period): string {
  if (since && until) return since === until ? `On ${since} (UTC)` : `From ${since} to ${until} (UTC)`;
  if (since) return `From ${since} on (UTC)`;
  return until ? `Up to ${until} (UTC)` : "All that the store holds";
}

function mergersText({ total, byReeve, byPeople, byOtherBots, byUnknown }: Mergers, verb = ""): string {
  const parts = [
    ...ifAny(byReeve, `${whole(byReeve)} ${verb}by Reeve`),
    ...ifAny(byPeople, `${whole(byPeople)} ${verb}by people`),
    ...ifAny(byOtherBots, `${whole(byOtherBots)} ${verb}by other bots`),
    ...ifAny(byUnknown, `${whole(byUnknown)} ${verb}by someone unknown`),
  ];
  return total === 0 ? "0" : `${whole(total)} (${parts.join(", ")})`;
}

const timesText = ({ medianSeconds, p90Seconds, count: amount }: Times, noun: string, plural?: string) =>
  `median ${span(medianSeconds)}, 9 in 10 within ${span(p90Seconds)}, of ${count(amount, noun, plural)}`;

export function pullLines({ pulls, timeToFirstReview, timeToMerge }: Figures): Line[] {
  const { reviewed, merged, reverted, mergedUnreviewed, closed, held, heldInShadow } = pulls;
  const unreviewed = ifAny(mergedUnreviewed, `; ${whole(mergedUnreviewed)} with no review by Reeve`).join("");
  return ifAny<Line>(
    reviewed + merged.total + closed + held,
    ["Reviewed", whole(reviewed)],
    ["Merged", mergersText(merged) + unreviewed],
    ...ifAny<Line>(merged.total, ["Later reverted", mergersText(reverted, "merged ")]),
    ...ifAny<Line>(closed, ["Closed unmerged", whole(closed)]),
    [
      "Held",
      whole(held) +
        ifAny(heldInShadow, ` (${whole(heldInShadow)} only would have been, in shadow mode)`).join(""),
    ],
    ...ifAny<Line>(timeToFirstReview.count, ["Time to review", timesText(timeToFirstReview, "first review")]),
    ...ifAny<Line>(timeToMerge.count, ["Time to merge", timesText(timeToMerge, "merge")]),
  );
}

export const holdsOf = ({ pulls }: Figures) =>
  pulls.heldFor.map(({ cause, count: amount }) => ({ why: CAUSES.get(cause) ?? cause, amount }));

export const FINDING_HEADS = ["Fixed", "Dismissed", "Ignored", "Open", "Unclear", "Rate"];

/** A name, and a cell for each of `FINDING_HEADS`. */
export function findingRows({ findings }: Figures) {
  const row = (name: string, { fixed, dismissed, ignored, open, unclear, resolutionRate }: Tally) => ({
    name,
    cells: [...[fixed, dismissed, ignored, open, unclear].map(whole), percent(resolutionRate)],
  });
  return ifAny(
    findings.total,
    row("All", findings),
    ...findings.bySeverity.map((tally) => row(tally.severity, tally)),
    ...findings.bySource.map((tally) => row(tally.source, tally)),
  );
}

export const FINDINGS_MEANING =
  "The resolution rate is fixed ÷ (fixed + dismissed + ignored). Ignored ones still stood at the merge. " +
  "Unclear ones went with no sign of a fix, or their pull request was closed or its last push never reviewed.";

export function conversationLines({ conversations, completionRate, settledRate, replies }: Figures): Line[] {
  const endings = Object.entries(conversations.ended).flatMap(([ending, amount]) =>
    ifAny(amount, `${whole(amount)} ${ending.replace("-", " ")}`),
  );
  const rates = `${percent(completionRate)} with no maintainer; ${percent(settledRate)} called settled by the creator`;
  return [
    ...ifAny<Line>(conversations.open + endings.length, [
      "Conversations",
      [`${whole(conversations.open)} open`, ...endings].join(", "),
    ]),
    ...ifAny<Line>(endings.length, ["Completion rate", rates]),
    ...ifAny<Line>(replies.count, ["Reply time", timesText(replies, "reply", "replies")]),
  ];
}

export function costLines({ spend, costPerPull }: Figures): Line[] {
  const line = (label: string, days: Spend[]) =>
    ifAny<Line>(sum(days.map(({ calls, unservedCalls }) => calls + unservedCalls)), [label, spendText(days)]);
  return [
    ...line(
      "Cost of reviews",
      spend.map(({ review }) => review),
    ),
    ...line(
      "Cost of issues",
      spend.map(({ issue }) => issue),
    ),
    ...line(
      "Cost of fixes",
      spend.map(({ fix }) => fix),
    ),
    ...ifAny<Line>(costPerPull.count, ["Per pull request", perPullText(costPerPull)]),
  ];
}

function spendText(days: Spend[]): string {
  const total = (field: keyof Spend) => sum(days.map((day) => day[field]));
  const [served, unserved, unpriced] = [total("calls"), total("unservedCalls"), total("unpricedCalls")];
  const calls =
    count(served + unserved, "call") + ifAny(unserved, ` (${whole(unserved)} not served)`).join("");
  const isUnknown = unpriced > 0 && unpriced === served;
  const rest = isUnknown
    ? []
    : ifAny(unpriced, `not counting ${count(unpriced, "call")} with no known price`);
  const tokens = count(total("inputTokens") + total("outputTokens"), "token");
  return [calls, tokens, money(isUnknown ? null : total("dollars")), ...rest].join(", ");
}

function perPullText({
  count: amount,
  unpriced,
  medianDollars,
  meanDollars,
  medianTokens,
}: Figures["costPerPull"]) {
  if (unpriced === amount)
    return `price unknown; median ${count(medianTokens ?? 0, "token")}, of ${whole(amount)}`;
  const rest = ifAny(unpriced, `, not counting ${whole(unpriced)} with no known price`).join("");
  return `median ${money(medianDollars)}, mean ${money(meanDollars)}, of ${whole(amount - unpriced)}${rest}`;
}

export const dearestOf = ({ costPerPull }: Figures) =>
  costPerPull.each.slice(0, DEAREST).map(({ scope, number, calls, tokens, dollars }) => ({
    scope,
    number,
    text: `${count(calls, "call")}, ${count(tokens, "token")}, ${money(dollars)}`,
  }));

export function leftOutOf({ leftOut, period }: Figures): string[] {
  const { unpostedFindings, findingsForMaintainers, pullsWithoutFates, untimedReviews } = leftOut;
  const undated = isAllTime(period) ? "The times and holds of" : "The endings and holds of";
  const some = (amount: number, noun: string, sentence: (things: string) => string) =>
    ifAny(amount, sentence(count(amount, noun)));
  return [
    ...some(unpostedFindings, "finding", (it) => `${it} that no author saw, as in \`shadow\` mode.`),
    ...some(findingsForMaintainers, "finding", (it) => `${it} that only asked for a maintainer's look.`),
    ...some(pullsWithoutFates, "pull request", (it) => `Findings whose fate was not kept, in ${it}.`),
    ...some(
      untimedReviews,
      "pull request",
      (it) => `The time to review of ${it}: drafts, and those from before Reeve came or kept times.`,
    ),
    ...some(
      leftOut.undatedEndings,
      "pull request",
      (it) => `${undated} ${it} whose end has no date on record.`,
    ),
    ...some(leftOut.undatedIssues, "conversation", (it) => `${it} with no date on record.`),
    "Pull requests that ended before Reeve came, and reverts whose message does not name what they undo.",
  ];
}

export const DATING =
  "A merge, with its revert, counts on the day of the merge, and a hold on the day it began. A pull request's findings " +
  "and its own cost count on the day of its first review, and a conversation on the day its issue was opened.";
