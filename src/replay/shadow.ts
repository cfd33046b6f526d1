import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { allowsBranch } from "../policy/branches.ts";
import { isAdmitted } from "../pulls/admission.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { observe } from "../pulls/observe.ts";
import { type PullRecord, pullRecord } from "../pulls/record.ts";
import { count, shortCommit } from "../text/words.ts";
import { asOf } from "./as-it-stood.ts";
import type { Replayable, ReplayItem } from "./item.ts";
import { branchNotes, type PastPull, type Period, readPast } from "./past.ts";
import { judgePast } from "./past-gate.ts";
import { scratchRepo } from "./pulls.ts";

type Watched = PastPull & { record: PullRecord; decided: NonNullable<PullRecord["decided"]> };

/** What the loop recorded at the time. It only reads the store, and asks no model. */
export async function replayShadow(
  wiring: Wiring,
  period: Period,
  onRead: (done: number, total: number) => void,
): Promise<Replayable> {
  const repo = await scratchRepo({ ...wiring, models: undefined });
  let [unseen, own, pruned] = [0, 0, 0];
  const { pulls, notes, hasGaps, describe } = await readPast(wiring, {
    period,
    onRead,
    async complete(past): Promise<Watched | undefined> {
      const record = (await pullRecord(wiring, past.snapshot.pull.number).load()).value;
      if (!record.decided) unseen++;
      else if (record.attempts.hasEndedIt || past.isOwnEnding) own++;
      else if (record.totals) pruned++;
      else return { ...past, record, decided: record.decided };
      return undefined;
    },
  });
  if (unseen > 0) notes.push(`Left out: ${count(unseen, "pull request")} with no decision in this store.`);
  if (own > 0) notes.push(`Left out: ${count(own, "pull request")} that Reeve itself merged or closed.`);
  if (pruned > 0) notes.push(`Left out: ${count(pruned, "pull request")} whose review was pruned.`);
  return {
    size: pulls.length,
    notes: [...notes, ...branchNotes(pulls, repo.setup.policy)],
    hasGaps,
    async *play() {
      for (const pull of pulls) {
        const { decision, reason, findings } = pull.decided;
        const recorded = { decision, reason, findings, usage: pull.record.usage, tier: null, fault: null };
        yield { ...(await describe(pull)), ...recorded, ...(await actionOn(pull, repo)) };
      }
    },
  };
}

type Acted = Pick<ReplayItem, "action" | "holds" | "unknown"> & { reason?: string };

const UNJUDGED: Acted = { action: "unknown", holds: [], unknown: ["review"] };

async function actionOn(pull: Watched, repo: RepoContext): Promise<Acted> {
  const { snapshot, record, decided } = pull;
  const { head, base } = snapshot.pull;
  // Had the first of them been sent, nothing would have come after it.
  const first = record.attempts.firstWithheld;
  if (first) {
    const earlier = first.commit && first.commit !== head ? shortCommit(first.commit) : undefined;
    const reason = earlier ? `It would have acted at ${earlier}, before the last push.` : decided.reason;
    return { action: first.action, reason, holds: [], unknown: [] };
  }
  if (decided.subject.head !== head || decided.subject.base !== base) return UNJUDGED;
  const facts = await observe(repo, asOf(snapshot, pull.endedAt), record);
  if (decided.decision !== "approve") {
    const hold = waitOf(facts);
    if (!hold && isUnread(pull)) return UNJUDGED;
    // Until it is admitted or ready there is no review, so the review is not what holds it.
    const condition = (decided.decision === "needs-human" && hold) || "review";
    return { action: "hold", holds: [{ condition, why: decided.reason }], unknown: [] };
  }

  // The loop keeps no gate once a pull request has ended, so what held an approved one is worked out again.
  const judged = judgePast({ ...facts, sameHead: [], below: undefined }, pull, ["verdict", "trust"]);
  const { holds } = judged;
  const unknown = judged.unknown.filter((condition) => condition !== "review");
  if (holds.length > 0) return { action: "hold", holds, unknown };
  // Into a barred branch the loop recommends a merge, and logs none. Elsewhere it may just have looked too late.
  return { action: allowsBranch(repo.setup.policy, base) ? "unknown" : "merge", holds, unknown };
}

/** It asks for a person only because no model has finished reading. */
function isUnread({ record, decided }: Watched): boolean {
  if (decided.decision !== "needs-human" || decided.findings.some(({ needsPerson }) => needsPerson))
    return false;
  const last = record.reviews.findLast(({ patch }) => patch === record.inspection?.patch);
  return last?.review.failure !== null || record.attempts.hasReadFailed === true;
}

/** Why the model never read it, if it did not. */
function waitOf(facts: PullFacts): "draft" | "admission" | undefined {
  if (facts.record.reviews.length > 0) return undefined;
  if (facts.pull.draft) return "draft";
  return isAdmitted(facts, facts.setup.policy) ? undefined : "admission";
}
