import { isMaintainer } from "../../domain/account.ts";
import type { Issue, IssueSnapshot } from "../../domain/issue.ts";
import { isOwn, topicOf } from "../../domain/own.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { Policy } from "../../policy/schema.ts";
import { observe as observePull } from "../pull/observe.ts";
import { holders } from "../pull/orders.ts";
import { pullRecord } from "../pull/record.ts";
import { standingOf } from "../pull/standing.ts";
import type { Steward } from "../steward.ts";
import { type Left, leftOn, othersChecks } from "./left.ts";
import { isCalledOff, lookInto, type NewOrder, newestOrder } from "./orders.ts";
import type { FixRecord, Job } from "./record.ts";
import { isCommitOf } from "./wording.ts";

/** Reeve's pull request, as far as revising it goes. */
export type Proposed = {
  pull: PullRequest;
  left: Left[];
  /** A person has said that it stays as it is. */
  isHeld: boolean;
  isBeingReviewed: boolean;
  hasRunningChecks: boolean;
};

/** All that `decide` may know. */
export type FixFacts = {
  issue: Issue;
  record: FixRecord;
  order: NewOrder | undefined;
  /** Reeve's comments on the issue, and on what the record's notice is for. */
  said: { id: string; topic: string }[];
  /** The commit that the pending patch became, if a run was cut off before it could note that. */
  landedAs: string | undefined;
  proposed: Proposed | undefined;
  isCalledOff: boolean;
  policy: Policy;
  hasModel: boolean;
  startsCi: boolean;
  now: Date;
};

/** The forge is read after the record, so that it never shows less than the record knows. */
export async function observe(
  steward: Steward,
  snapshot: IssueSnapshot,
  record: FixRecord,
): Promise<FixFacts> {
  const { forge, models, now } = steward.wiring;
  const { job, notice } = record;
  // An order waits while the pull request that would answer it is still on its way.
  const proposed = job && (await proposedBy(steward, job));
  const order = (!job || proposed || record.asked) && (await newestOrder(steward, snapshot, record));
  const elsewhere = notice && notice.on !== snapshot.issue.number && (await forge.pulls.snapshot(notice.on));
  const own = [...snapshot.comments, ...(elsewhere ? elsewhere.comments : [])].filter((one) =>
    isOwn(one, forge),
  );
  return {
    issue: snapshot.issue,
    record,
    order: order ? await lookInto(steward, snapshot, order) : undefined,
    said: own.map(({ id, body }) => ({ id, topic: topicOf(body) ?? "" })),
    landedAs: job && (await landedAs(steward, job)),
    proposed,
    isCalledOff: job !== undefined && (await isCalledOff(steward, snapshot, job.order)),
    policy: steward.setup.policy,
    hasModel: models !== undefined,
    startsCi: forge.proposals.startsCi,
    now: now(),
  };
}

async function landedAs({ wiring }: Steward, { pending, branch }: Job): Promise<string | undefined> {
  const tip = pending && (await wiring.forge.proposals.tip(branch));
  return pending && tip && isCommitOf(pending, tip) ? tip.commit : undefined;
}

async function proposedBy(steward: Steward, { branch }: Job): Promise<Proposed | undefined> {
  const { wiring } = steward;
  const pull = await wiring.forge.proposals.find(branch);
  if (pull?.state !== "open")
    return pull && { pull, left: [], isHeld: false, isBeingReviewed: false, hasRunningChecks: false };
  const { value: record } = await pullRecord(wiring, pull.number).load();
  const snapshot = await wiring.forge.pulls.snapshot(pull.number);
  const facts = await observePull(steward, snapshot, record);
  const standing = standingOf(facts, facts);
  const writers = new Set<string>();
  for (const { author } of [
    ...snapshot.comments,
    ...snapshot.reviews,
    ...snapshot.threads.flatMap((one) => one.comments),
  ]) {
    if (author && !author.isBot && isMaintainer(await steward.permission(author))) writers.add(author.id);
  }
  return {
    pull: snapshot.pull,
    left: leftOn({ ...facts, writers }, standing),
    isHeld: snapshot.pull.draft || holders(record).length > 0 || standing.override !== undefined,
    // A command that the record does not hold yet may be a hold.
    isBeingReviewed: standing.due !== undefined || standing.hold === "pushing" || facts.commands.length > 0,
    hasRunningChecks: othersChecks(facts).some(({ state }) => state === "pending"),
  };
}
