import type { PullRequest } from "../domain/pull.ts";
import type { ModelReview } from "../domain/review.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { readEvidence, withEvidence } from "./evidence.ts";
import { type ShownFinding, shownFindings } from "./findings/shown.ts";
import { type Judgement, judge } from "./judgement.ts";
import { observe } from "./observe.ts";
import { isSameSubject, type PullRecord, pullRecord, subjectOf } from "./record.ts";

export type Explanation = Judgement &
  Pick<PullRecord, "log" | "usage" | "posts" | "prunedOn"> &
  Pick<Verdict, "decision" | "reason" | "findings" | "proof"> &
  Pick<ModelReview, "dropped" | "lessons"> & { pull: PullRequest; fates: ShownFinding[] };

const NOT_YET = "Reeve has not reviewed it as it stands.";

/** Decides as the loop would, and applies nothing. */
export async function explainPull(repo: RepoContext, number: number): Promise<Explanation> {
  const snapshot = await repo.wiring.forge.pulls.snapshot(number);
  const { value: record } = await pullRecord(repo.wiring, number).load();
  const { pull } = snapshot;
  const facts = await observe(repo, snapshot, record);
  const judgement = judge(await withEvidence(repo, facts, readEvidence));
  const { decision, reason, verdict, due, override, retryAt } = judgement.reviewState;
  const present = {
    decision,
    reason: due && !override && !retryAt ? NOT_YET : reason,
    findings: verdict?.findings ?? [],
    dropped: verdict?.review?.dropped ?? [],
  };
  // What has ended was decided under the policy of its day.
  const decided =
    pull.state !== "open" && isSameSubject(record.decided?.subject, subjectOf(pull))
      ? record.decided
      : undefined;
  return {
    ...judgement,
    ...(decided ?? present),
    pull,
    proof: verdict?.proof,
    lessons: verdict?.review?.lessons,
    fates: shownFindings(record, {
      state: pull.state,
      decision: record.decided?.subject.head === pull.head ? record.decided.decision : null,
    }),
    posts: record.posts,
    log: record.log,
    usage: record.usage,
    prunedOn: record.prunedOn,
  };
}
