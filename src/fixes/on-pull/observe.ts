import { isRateLimit, ServiceError } from "../../domain/errors.ts";
import { blocks, type Finding, gravestFirst } from "../../domain/finding.ts";
import { isOwn, REVIEW_TOPIC } from "../../domain/own.ts";
import type { PullRequest, PullSnapshot } from "../../domain/pull.ts";
import { SECOND } from "../../engine/backoff.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { repositoryRecord } from "../../engine/repository-record.ts";
import { dismissalsIn } from "../../pulls/commands/dismiss.ts";
import { isStoppedAfter, openFixOrder } from "../../pulls/commands/fix.ts";
import { pushedFor } from "../../pulls/push/push.ts";
import { type CommandEntry, type PullRecord, pullRecord } from "../../pulls/record.ts";
import { type JobFacts, jobFacts } from "../observe.ts";
import { isCalledOff } from "../orders.ts";
import type { FixRecord, Job, Order } from "../record.ts";
import { CALLED_OFF } from "../wording.ts";
import { OUTDATED } from "./wording.ts";

const MAX = { findings: 30, paths: 200 };

/** An order that has not been dealt with, as the job that it would start. */
type NewOrder = {
  job: Job;
  /** Why it is void already. */
  whyDropped: string | undefined;
  isBeingReviewed: boolean;
  predatesStore: boolean;
  /** Reeve's review stands above it. If it predates the store too, an earlier store may have paid for it. */
  followsReview: boolean;
};

export type PullFixFacts = JobFacts & {
  pull: PullRequest;
  order: NewOrder | undefined;
  /** Why the record's job must go no further. */
  whyDropped: string | undefined;
  landedAs: string | undefined;
};

type Seen = { snapshot: PullSnapshot; known: PullRecord };

export const orderIdOf = ({ id }: CommandEntry) => `comment-${id}`;

/** The forge is read last, so that it never shows less than the records know. */
async function look({ wiring }: RepoContext, number: number): Promise<Seen> {
  const { value: known } = await pullRecord(wiring, number).load();
  return { known, snapshot: await wiring.forge.pulls.snapshot(number) };
}

export async function observe(repo: RepoContext, number: number, record: FixRecord): Promise<PullFixFacts> {
  const seen = await look(repo, number);
  const { pull, comments } = seen.snapshot;
  const { job, taken } = record;
  const command = openFixOrder(seen.known);
  const isNew = command && !taken.includes(orderIdOf(command));
  return {
    ...jobFacts(repo, record, comments),
    pull,
    order: isNew ? await newOrder(repo, command, seen) : undefined,
    whyDropped: job && (await whyDropped(repo, job, seen)),
    landedAs:
      job?.pending && pull.head !== job.base.commit
        ? await pushedFor(repo, { pull }, job.order.id)
        : undefined,
  };
}

export async function whyDropped(repo: RepoContext, job: Job, seen?: Seen): Promise<string | undefined> {
  const { snapshot, known } = seen ?? (await look(repo, job.issue.number));
  const { pull, comments } = snapshot;
  if (pull.state !== "open") return `The pull request was ${pull.state}.`;
  // The record has a stop that was given in a thread, and the forge one that no run has seen yet.
  const isOff =
    isStoppedAfter(known, (command) => orderIdOf(command) === job.order.id) ||
    (await isCalledOff(repo, { issue: pull, comments }, job.order));
  if (isOff) return CALLED_OFF;
  return pull.head === job.base.commit ? undefined : OUTDATED;
}

async function newOrder(repo: RepoContext, command: CommandEntry, seen: Seen): Promise<NewOrder> {
  const { snapshot, known } = seen;
  const { number, title, body, headBranch } = snapshot.pull;
  const { head } = command.subject;
  const order: Order = {
    id: orderIdOf(command),
    via: "comment",
    by: { id: command.accountId, login: command.by, isBot: false },
    at: command.at,
    hint: command.argument || undefined,
  };
  const job: Job = {
    order,
    issue: { number, title, body, comments: [] },
    onPull: { findings: mendable(known), paths: await changedPaths(repo, snapshot.pull) },
    branch: headBranch,
    base: { branch: headBranch, commit: head },
    descriptions: [],
    revisions: 0,
    addressed: [],
    dollars: 0,
    starts: 0,
  };
  const { firstSeenAt } = (await repositoryRecord(repo.wiring).load()).value;
  const { comments } = snapshot;
  const earlier = comments.slice(0, comments.findIndex(({ id }) => id === command.id) + 1);
  return {
    job,
    whyDropped: await whyDropped(repo, job, seen),
    isBeingReviewed: known.decided?.subject.head !== head,
    // A forge counts in whole seconds.
    predatesStore: firstSeenAt !== undefined && Date.parse(order.at) + SECOND <= Date.parse(firstSeenAt),
    followsReview: earlier.some((comment) => isOwn(comment, repo.wiring.forge, REVIEW_TOPIC)),
  };
}

/** Advice that is about no file, such as on the description, is nothing for an edit. */
function mendable(record: PullRecord): Finding[] {
  const isDismissed = dismissalsIn(record);
  return (record.decided?.findings ?? [])
    .filter((finding) => !finding.needsPerson && !isDismissed(finding) && (finding.path || blocks(finding)))
    .sort(gravestFirst)
    .slice(0, MAX.findings);
}

/** Only a help to the agent, so a change that cannot be read stops nothing. */
async function changedPaths({ wiring }: RepoContext, pull: PullRequest): Promise<string[]> {
  const change = await wiring.forge.pulls.change(pull).catch((error: unknown) => {
    if (!(error instanceof ServiceError) || isRateLimit(error)) throw error;
  });
  return (change?.diff.files ?? []).slice(0, MAX.paths).map(({ path }) => path);
}
