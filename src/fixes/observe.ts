import { abilityOf } from "../adapters/forge/port.ts";
import type { Comment } from "../domain/comment.ts";
import type { Issue, IssueSnapshot } from "../domain/issue.ts";
import { isOwn, topicOf } from "../domain/own.ts";
import { takesLeases } from "../engine/lease.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import type { Policy } from "../policy/schema.ts";
import { isCalledOff, type NewOrder, newestOrder, orderFacts } from "./orders.ts";
import { type Proposed, proposedBy } from "./proposed.ts";
import { addressOf, type FixRecord, type Job } from "./record.ts";
import { isCommitOf } from "./wording.ts";

/** What any job goes by, whether it is for an issue or on a pull request. */
export type JobFacts = {
  record: FixRecord;
  /** Reeve's comments on the item, and on what the record's notice is for. */
  said: { id: string; topic: string }[];
  policy: Policy;
  hasModel: boolean;
  startsCi: boolean;
  /** This run has the store's lease on the item, so a lease noted in the job is that of a run that died or stands still. */
  holdsLease: boolean;
  now: Date;
};

export function jobFacts({ wiring, setup }: RepoContext, record: FixRecord, comments: Comment[]): JobFacts {
  const own = comments.filter((one) => isOwn(one, wiring.forge));
  return {
    record,
    said: own.map(({ id, body }) => ({ id, topic: topicOf(body) ?? "" })),
    policy: setup.policy,
    hasModel: wiring.models !== undefined,
    startsCi: wiring.forge.startsCi,
    holdsLease: takesLeases(wiring),
    now: wiring.now(),
  };
}

/** All that `decide` may know. */
export type FixFacts = JobFacts & {
  issue: Issue;
  order: NewOrder | undefined;
  /** The commit that the pending patch became, if a run was cut off before it could note that. */
  landedAs: string | undefined;
  proposed: Proposed | undefined;
  /** The pull request whose closing ended the last job is open again. */
  isReopened: boolean;
  /** A branch that the job needs for its pull request, and that has been deleted or renamed. */
  goneBranch: string | undefined;
  isCalledOff: boolean;
};

/** The forge is read after the record, so that it never shows less than the record knows. */
export async function observe(
  repo: RepoContext,
  snapshot: IssueSnapshot,
  record: FixRecord,
): Promise<FixFacts> {
  const { forge } = repo.wiring;
  const { job, notice } = record;
  // An order waits while the pull request that would answer it is on its way, unless that has stalled.
  const proposed = job && (await proposedBy(repo, job));
  const order =
    (!job || proposed || job.setback || record.asked) && (await newestOrder(repo, snapshot, record));
  const address = notice && addressOf(notice, snapshot.issue.number);
  const elsewhere = address?.kind === "pull" && (await forge.pulls.snapshot(address.number));
  return {
    ...jobFacts(repo, record, [...snapshot.comments, ...(elsewhere ? elsewhere.comments : [])]),
    issue: snapshot.issue,
    order: order ? await orderFacts(repo, snapshot, order) : undefined,
    landedAs: job && (await landedAs(repo, job)),
    proposed,
    isReopened: await isReopened(repo, record),
    goneBranch: job && !proposed ? await goneBranch(repo, job) : undefined,
    isCalledOff: job !== undefined && (await isCalledOff(repo, snapshot, job.order)),
  };
}

export async function isReopened({ wiring }: RepoContext, { shelved }: FixRecord): Promise<boolean> {
  return (
    shelved?.until === "reopened" &&
    (await wiring.forge.pulls.newestFrom(shelved.job.branch))?.state === "open"
  );
}

async function goneBranch({ wiring }: RepoContext, { base, branch, pushed, setback }: Job) {
  // A branch may be slow to show after its push, so only a refusal casts doubt on it.
  for (const name of pushed && setback ? [base.branch, branch] : [base.branch]) {
    if (!(await abilityOf(wiring.forge, "proposals").tip(name))) return name;
  }
  return undefined;
}

async function landedAs({ wiring }: RepoContext, { pending, branch }: Job): Promise<string | undefined> {
  const tip = pending && (await abilityOf(wiring.forge, "proposals").tip(branch));
  return pending && tip && isCommitOf(pending, tip) ? tip.commit : undefined;
}
