import { guess } from "../comments/guess/readers.ts";
import type { Unmet } from "../domain/condition.ts";
import { blocks } from "../domain/finding.ts";
import { isOwn, isOwnCheck } from "../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../domain/own-job.ts";
import { placeText } from "../domain/place.ts";
import type { Problem } from "../domain/problem.ts";
import type { Check, PullRequest, PullSnapshot } from "../domain/pull.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { openFixOrder } from "../pulls/commands/fix.ts";
import { holders } from "../pulls/commands/hold.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { counts } from "../pulls/gate/objections.ts";
import { observe as observePull } from "../pulls/observe.ts";
import { pullRecord } from "../pulls/record.ts";
import { type ReviewState, reviewStateOf } from "../pulls/review-state.ts";
import { assess } from "../pulls/status/assess.ts";
import { digest } from "../text/digest.ts";
import { clip } from "../text/words.ts";
import type { Job } from "./record.ts";

/** One thing that an edit could mend. Its key changes when it is raised anew. */
export type Feedback = { key: string; text: string };

type Facts = Pick<PullFacts, "snapshot" | "identity" | "writers" | "setup">;

/** Reeve's pull request, as far as revising it goes. */
export type Proposed = {
  pull: PullRequest;
  left: Feedback[];
  /** A person has said that it stays as it is, or has asked for a change of their own. */
  isHeld: boolean;
  isBeingReviewed: boolean;
  hasRunningChecks: boolean;
};

export async function proposedBy(repo: RepoContext, { branch }: Job): Promise<Proposed | undefined> {
  const { wiring } = repo;
  const pull = await wiring.forge.pulls.newestFrom(branch);
  if (pull?.state !== "open")
    return pull && { pull, left: [], isHeld: false, isBeingReviewed: false, hasRunningChecks: false };
  const { value: record } = await pullRecord(wiring, pull.number).load();
  const snapshot = await wiring.forge.pulls.snapshot(pull.number);
  const facts = await observePull(repo, snapshot, record);
  const reviewState = reviewStateOf(facts, facts);
  return {
    pull: snapshot.pull,
    left: feedbackOn(facts, reviewState),
    isHeld:
      snapshot.pull.draft ||
      holders(record).length > 0 ||
      openFixOrder(record) !== undefined ||
      reviewState.override !== undefined,
    // A command that the record does not hold yet may be a hold.
    isBeingReviewed:
      reviewState.due !== undefined || reviewState.remedy?.needs === "quiet" || facts.commands.length > 0,
    hasRunningChecks: othersChecks(facts).some(({ state }) => state === "pending"),
  };
}

const MAX_WORDS = 4_000;
const MENDABLE: Partial<Record<Unmet["kind"], string>> = {
  check: "A check failed",
  "changes-requested": "Changes were requested",
  "ci-comment": "A bot objects",
  "human-comment": "A maintainer objects",
  thread: "A review thread is open",
};

/** What `reeve status` says is left, as far as it comes from those whose word counts in the gate. */
function feedbackOn(facts: Facts, { verdict }: ReviewState): Feedback[] {
  const { head } = facts.snapshot.pull;
  const state = withoutStrangers(facts);
  const report = assess(
    { state, source: "forge", viewer: facts.identity.self, insiders: facts.writers },
    // Naming Reeve's account, whose comments are left out, keeps anyone's hidden data from the agent.
    {
      policy: { ...facts.setup.policy.readiness, perBot: true },
      bot: facts.identity.self.login,
      read: guess,
    },
  );
  const raised = report.blockers.flatMap(({ kind, source, problems, url }) => {
    const words = wordsAt(url, state);
    const lines = [`${MENDABLE[kind]} (${source}):`, ...problems.map(lineOf), ...words];
    const key = digest([kind, source, url, words, kind === "check" && head]);
    return MENDABLE[kind] ? { key, text: lines.join("\n") } : [];
  });
  const found = (verdict?.findings ?? []).filter(blocks).map(({ id, message, ...place }) => ({
    key: digest([id, head]),
    text: `The review found:\n${lineOf({ ...place, text: message })}`,
  }));
  return [...found, ...raised];
}

function othersChecks({ snapshot, identity }: Pick<Facts, "snapshot" | "identity">): Check[] {
  return (snapshot.checks ?? []).filter(
    (check) => !isOwnCheck(check, identity) && !isOwnJob(check, STANDARD_JOB),
  );
}

/** A stranger must not be able to steer the agent, and Reeve's own findings come from its record. */
function withoutStrangers(facts: Facts): PullSnapshot {
  const { snapshot, identity, writers, setup } = facts;
  const isCounted = (said: Parameters<typeof isOwn>[0]) =>
    counts(said.author, { writers, policy: setup.policy.readiness }) && !isOwn(said, identity);
  return {
    ...snapshot,
    // Reeve may share its account with the maintainer who reviews, and `status` takes no author's word as review.
    // No edit mends a marker in the title or a label, and the description can quote a stranger's issue.
    pull: { ...snapshot.pull, author: null, title: "", body: "", labels: [] },
    comments: snapshot.comments.filter(isCounted),
    reviews: snapshot.reviews.filter(isCounted),
    threads: snapshot.threads
      .map((thread) => ({ ...thread, comments: thread.comments.filter(isCounted) }))
      .filter(({ comments }) => comments.length > 0),
    reviewDecision: "not-required",
    checks: othersChecks(facts),
  };
}

/** A report only sums a remark up, and an agent needs all of it. */
function wordsAt(url: string | undefined, { comments, reviews, threads }: PullSnapshot): string[] {
  const isIt = (said: { url: string }) => Boolean(url) && said.url === url;
  const said =
    threads.find((thread) => thread.comments.some(isIt))?.comments ?? [...comments, ...reviews].filter(isIt);
  return said.map(({ body }) => clip(body.trim(), MAX_WORDS)).filter(Boolean);
}

function lineOf({ path, text, ...at }: Problem): string {
  return `- ${path ? `${placeText({ path, ...at })}: ` : ""}${text}`;
}
