import type { PullRequest } from "../domain/pull.ts";
import { pullRef, refOf, signAt } from "../domain/pull-sign.ts";
import { REVERT_MARKER } from "../domain/revert-branch.ts";
import type { WatchedMerge } from "../pulls/watched-merges.ts";
import { closingNothing } from "../text/closing-words.ts";
import { codeSpan, inlineText } from "../text/markdown-safe.ts";
import { clip, count, shortCommit } from "../text/words.ts";
import type { Breakage } from "./blame.ts";
import type { Seen } from "./observe.ts";
import type { Tried } from "./record.ts";

const MOST_SHOWN = 10;

type Facts = Pick<Seen, "snapshot" | "landing"> & { slug: string; startsCi: boolean; merges: WatchedMerge[] };
export type Confirmed = Breakage & { hasFailedTwice: boolean };

export const UNKNOWN_COMMITS = "Reeve cannot tell which commits it landed as; revert it by hand";

const isAddress = (url: string | undefined) => /^https?:\/\/[^\s<>()]+$/.test(url ?? "");

function listed(items: string[], total = items.length): string {
  const rest = total - Math.min(items.length, MOST_SHOWN);
  return [...items.slice(0, MOST_SHOWN), ...(rest > 0 ? [`… and ${rest} more`] : [])]
    .map((item) => `- ${item}`)
    .join("\n");
}

function failure({ check, passedOn, failedOn, hasFailedTwice }: Confirmed): string {
  const name = codeSpan(clip(check.name, 200));
  const runs = hasFailedTwice ? "and failed again when it was re-run" : "and Reeve could not have it re-run";
  const summary = check.summary.trim() && ` It says: “${inlineText(check.summary, 300)}”`;
  const shown = isAddress(check.url) ? `[${name}](${check.url})` : name;
  return `${shown} passed on ${shortCommit(passedOn)}. It failed on ${shortCommit(failedOn)}, ${runs}.${summary}`;
}

const checksFail = ({ length }: Confirmed[]) => (length === 1 ? "A check fails" : `${length} checks fail`);

export function evidence(confirmed: Confirmed[], { snapshot: { pull } }: Facts): string {
  const heading = `**${checksFail(confirmed)} on ${codeSpan(pull.base)} since ${refOf(pull)} was merged.** Nothing else landed between the pass and the failure.`;
  return `${heading}\n\n${listed(confirmed.map(failure))}`;
}

export function shared(confirmed: Confirmed[], { snapshot: { pull }, merges }: Facts): string {
  const suspects = [...new Set(confirmed.flatMap((one) => one.suspects))].map((commit) => {
    const merge = merges.find((one) => one.commit === commit);
    return merge ? pullRef(merge.number, signAt(pull.url)) : `commit ${shortCommit(commit)}`;
  });
  return [
    `**${checksFail(confirmed)} on ${codeSpan(pull.base)}, and the cause is not clear.**`,
    listed(confirmed.map(failure)),
    "There is no result for the commits in between, so it may be any of these:",
    listed(suspects),
    "Reeve blames none of them, and has opened no revert. Once you know which it is, a maintainer can comment `/reeve revert` on its pull request.",
  ].join("\n\n");
}

export function askedBy(login: string, url: string): string {
  return `${inlineText(login)} ${isAddress(url) ? `[asked for this](${url})` : "asked for this"}.`;
}

/** The trust ledger reads the title and the first line. */
export function proposal(why: string, { snapshot: { pull }, slug, startsCi }: Facts) {
  // In a commit message these would close an issue, call a person, skip CI or name another change as reverted.
  const title = clip(pull.title.replace(/[#@[\]]|!(?=\d)|:\/\//g, "").replace(/\s+/g, " "), 150);
  const body = [
    `${REVERT_MARKER}\nReverts ${slug}${refOf(pull)}`,
    why,
    "It waits for a person. To have it merged, approve it or comment `/reeve approve`. To fix the fault another way, close it: Reeve does not open it again by itself.",
    ...(startsCi
      ? []
      : ["A workflow's own token opened it, so CI may not start until you close and reopen it."]),
  ];
  return {
    title: `Revert ${refOf(pull)}: ${closingNothing(title)}`.trim(),
    body: closingNothing(body.join("\n\n")),
  };
}

export function standing({ state, ...revert }: PullRequest, { snapshot: { pull } }: Facts): string {
  if (state === "open")
    return `${refOf(revert)} reverts this pull request. It waits for a maintainer's approval.`;
  if (state === "merged") return `${refOf(revert)} has already reverted this on ${codeSpan(pull.base)}.`;
  return `Its revert, ${refOf(revert)}, was closed. For a new one, a maintainer can comment \`/reeve revert\`.`;
}

function byHand({ landing, snapshot: { pull } }: Facts): string {
  if (!landing) return "";
  const { before, commit, isMergeCommit } = landing;
  const what = isMergeCommit ? `-m 1 ${commit}` : `${before}..${commit}`;
  return `To undo it by hand, run this on a new branch from ${codeSpan(pull.base)}:\n\n\`\`\`sh\ngit revert ${what}\n\`\`\``;
}

export function recommendation(mayAsk: boolean, facts: Facts): string {
  const how = mayAsk ? "To have a revert opened, a maintainer can comment `/reeve revert`." : byHand(facts);
  return `Reeve recommends reverting it, unless a fix is at hand. ${how}`;
}

export function notOpened(tried: Exclude<Tried, { result: "opened" }>, facts: Facts): string {
  const base = codeSpan(facts.snapshot.pull.base);
  switch (tried.result) {
    case "undone":
      return `There is nothing to revert: ${base} no longer has any of these changes.`;
    case "refused":
      return `No revert was opened. ${inlineText(tried.refusal, 600)}\n\n${byHand(facts)}`;
    case "conflict":
      return [
        `No revert was opened, because it conflicts with later work. ${count(tried.count, "file")} of this pull request ${tried.count === 1 ? "has" : "have"} changed on ${base} since:`,
        listed(tried.paths.map(codeSpan), tried.count),
        byHand(facts),
      ].join("\n\n");
  }
}

/** `why` is Reeve's own Markdown. */
export const notTaken = (by: string, why: string) =>
  `The command \`revert\` from ${inlineText(by)} was not taken: ${why}.`;
