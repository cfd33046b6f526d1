import { z } from "zod";
import type { CommitLog, LoggedCommit } from "../adapters/forge/port.ts";
import type { Store } from "../adapters/store/port.ts";
import { budgetedPanel } from "../budget/budgeted.ts";
import type { Change, Guidance } from "../domain/change.ts";
import { messageOf, UsageError } from "../domain/errors.ts";
import type { PullSign } from "../domain/pull-sign.ts";
import { NO_USAGE } from "../domain/review.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { Document } from "../engine/documents.ts";
import type { Policy } from "../policy/schema.ts";
import { ReviewEntry } from "../pulls/record.ts";
import { PROMPT_VERSION } from "../review/model/prompt.ts";
import { reviewWithModel } from "../review/model/review.ts";
import { reviewChange } from "../review/review.ts";
import { verdictOf } from "../review/verdict.ts";
import { digest } from "../text/digest.ts";
import type { Mask } from "../text/secrets.ts";
import { count } from "../text/words.ts";
import { type Landed, revertsIn, undoingsOf } from "../trust/reverts.ts";
import type { Replayable } from "./item.ts";
import { type Action, isUnsettled, type ReplayItem } from "./item.ts";
import { MAX_ITEMS } from "./limits.ts";
import { isLocalFault } from "./past.ts";
import type { Reviewer } from "./reviewer.ts";

type Job = {
  log: CommitLog;
  /** The default branch's commit, where there is one. */
  trunk: string | undefined;
  /** OWNER/NAME of each remote. */
  slugs: string[];
  policy: Policy;
  guidance: Guidance;
  mask: Mask;
  /** The commits that the store knows Reeve's own merges to have landed as. */
  ownMerges: Set<string>;
  /** The model's name, and where its reviews are kept. Undefined: the rules alone. */
  reviews: { model: string; store: Store } | undefined;
};

export const KeptReview = z.object({ format: z.literal(1), review: ReviewEntry.shape.review.optional() });
const ACTIONS: Record<Decision, Action> = {
  approve: "merge",
  "request-changes": "hold",
  "needs-human": "hold",
  close: "close",
};

/** A local history: each commit as `reeve review` would judge it, with no gate. */
export async function replayCommits(job: Job, range: string, last: number | undefined): Promise<Replayable> {
  const commits = await job.log.commits(range, last ?? MAX_ITEMS + 1);
  if (commits.length > MAX_ITEMS) {
    const problem = `${range} holds more than ${count(MAX_ITEMS, "commit")}`;
    throw new UsageError({ place: "--git", problem, cure: "Give a shorter range, or add --last 100." });
  }
  const isReverted = await revertTest(job, range, commits[0]);
  const own = new Set<string>();
  for (const commit of commits.filter(({ id }) => job.ownMerges.has(id))) {
    const brought = commit.parents.length > 1 ? await job.log.mergedBy(commit) : [];
    for (const id of [commit.id, ...brought]) own.add(id);
  }
  return {
    size: commits.length,
    notes: [
      "A commit meets no gate: an approval counts as a merge. Git does not say who merged, so a merge by Reeve counts as a person's unless this machine's store has it.",
    ],
    hasGaps: false,
    dollarsPerDay: job.policy.budget.dollarsPerDay,
    async *play(reviewer) {
      for (const commit of commits) {
        yield {
          id: commit.id,
          title: await job.mask(subjectOf(commit)),
          url: null,
          author: commit.author,
          tier: null,
          endedAt: commit.at,
          outcome: isReverted(commit) ? "reverted" : "merged",
          ...(own.has(commit.id) && !isReverted(commit) && { endedByReeve: true as const }),
          ...(await decisionOn(commit, job, reviewer)),
        };
      }
    },
  };
}

const subjectOf = ({ message }: LoggedCommit) => message.split("\n", 1).join("");

const MERGE_REQUEST = /^See merge request [\w./-]*!(\d{1,9})$/m;

/** A forge ends a squashed commit's subject with its number, and has it in a merge's too. */
function landingOf(commit: LoggedCommit, sign: PullSign): Landed {
  const [, squashed, merged] =
    (sign === "!"
      ? (/\(!(\d{1,9})\)$/.exec(subjectOf(commit)) ?? MERGE_REQUEST.exec(commit.message))
      : /\(#(\d{1,9})\)$|^Merge pull request (?:'.*' \()?#(\d{1,9})\b/.exec(subjectOf(commit))) ?? [];
  const number = squashed ?? merged;
  return { commit: commit.id, number: number === undefined ? undefined : Number(number) };
}

async function revertTest(
  { log, trunk, slugs }: Job,
  range: string,
  oldest: LoggedCommit | undefined,
): Promise<(commit: LoggedCommit) => boolean> {
  if (!oldest) return () => false;
  // What came before the oldest can undo none of them, and may be a very long history.
  const later = [range, "HEAD", ...(trunk ? [trunk] : []), `^${oldest.id}`];
  const isOfMergeRequests = (await log.mentioning("merge request", later)).some(({ message }) =>
    /^(See|This reverts) merge request \S*!\d/m.test(message),
  );
  const sign = isOfMergeRequests ? "!" : "#";
  const reverts = (await log.mentioning("revert", later)).flatMap((commit) =>
    (slugs.length > 0 ? slugs : [""]).flatMap((slug) =>
      revertsIn(commit.message, slug, commit.at, landingOf(commit, sign), sign),
    ),
  );
  // Newest first, which settles the order of two that were made in one second.
  const undoingOf = undoingsOf(reverts);
  const isUndone = (commit: LoggedCommit) => undoingOf(landingOf(commit, sign)) === "reverted";
  const brought = new Set<string>();
  for (const merge of reverts.length > 0 ? (await log.merges(later)).filter(isUndone) : []) {
    for (const id of await log.mergedBy(merge)) brought.add(id);
  }
  return (commit) => isUndone(commit) || brought.has(commit.id);
}

type Decided = Omit<ReplayItem, "id" | "title" | "url" | "author" | "tier" | "endedAt" | "outcome">;

async function decisionOn(commit: LoggedCommit, job: Job, reviewer: Reviewer): Promise<Decided> {
  const open = { action: "unknown", holds: [], unknown: ["review"] } satisfies Partial<Decided>;
  let change: Change;
  try {
    change = await job.log.change(commit);
  } catch (error) {
    if (!isLocalFault(error)) throw error;
    const fault = await job.mask(messageOf(error));
    const reason = `The change could not be read: ${fault}`;
    return { ...open, decision: "needs-human", reason, findings: [], fault, usage: NO_USAGE };
  }
  const verdict = await verdictOn(commit, change, job, reviewer);
  const { decision, reason, findings, review } = verdict;
  const said = {
    decision,
    reason,
    findings,
    fault: review?.failure?.message ?? null,
    usage: review?.usage ?? NO_USAGE,
  };
  if (isUnsettled(verdict)) return { ...said, ...open };
  const holds = decision === "approve" ? [] : [{ condition: "review", why: reason }];
  return { ...said, action: ACTIONS[decision], holds, unknown: [] };
}

async function verdictOn(
  { id }: LoggedCommit,
  change: Change,
  job: Job,
  reviewer: Reviewer,
): Promise<Verdict> {
  const { log, policy, guidance, mask, reviews } = job;
  const request = { change, guidance, policy, mask, sources: log.sources(id) };
  const byRules = await reviewChange({ ...request, models: undefined });
  if (!reviews || change.diff.files.length === 0) return byRules;

  const { category, findings: ruleFindings } = byRules;
  const settingsHash = digest([PROMPT_VERSION, reviews.model, policy.review, guidance]).slice(0, 16);
  const cache = new Document(reviews.store, `git/${id}/replay/${settingsHash}`, {
    schema: KeptReview,
    empty: { format: 1 },
  });
  const kept = (await cache.load()).value.review;
  if (kept) return verdictOf({ category, ruleFindings, review: kept });
  const models = reviewer.next();
  if (!models) return byRules;
  const panel = budgetedPanel(models, { budget: policy.budget });
  const review = reviewer.counted(await reviewWithModel({ ...request, category, models: panel }));
  if (!review.failure) await cache.amend((known) => ({ ...known, review }));
  return verdictOf({ category, ruleFindings, review });
}
