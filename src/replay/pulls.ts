import { NO_USAGE } from "../domain/review.ts";
import { RepoContext, type Wiring } from "../engine/repo-context.ts";
import { scratchStore } from "../engine/scratch-store.ts";
import { isWrite } from "../pulls/effects.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { takeStep } from "../pulls/item.ts";
import { observe } from "../pulls/observe.ts";
import { outcomeEffects } from "../pulls/outcome.ts";
import { EMPTY_RECORD, subjectOf } from "../pulls/record.ts";
import type { ReviewState } from "../pulls/review-state.ts";
import { signedOffOwners } from "../pulls/sign-offs.ts";
import { count } from "../text/words.ts";
import { openLedger } from "../trust/open.ts";
import { beforeTheEnd, changeAsItStood, type WordedPull, withWording } from "./as-it-stood.ts";
import type { Replayable } from "./item.ts";
import { type Action, isUnsettled, type ReplayItem } from "./item.ts";
import { branchNotes, type Period, readPast } from "./past.ts";
import { judgePast, ownConditions } from "./past-gate.ts";
import { PastReviews } from "./past-reviews.ts";
import { trustOverTime } from "./past-trust.ts";
import { oneReviewOnly, type Reviewer } from "./reviewer.ts";

const AS_OF_TODAY = "Write access is as it is today. Trust starts at neutral with the oldest pull request.";

/** The repository with an empty store: it knows nobody, and its writes go nowhere. */
export async function scratchRepo(wiring: Wiring): Promise<RepoContext> {
  const repo = await RepoContext.open({ ...wiring, store: scratchStore(), dryRun: true, isWatching: false });
  if (repo.setup.fault) throw repo.setup.fault;
  return repo;
}

/** Ended pull requests under today's policy. Of the store, only `HOST/ID/replay/` is written. */
export async function replayPulls(
  wiring: Wiring,
  period: Period,
  onRead: (done: number, total: number) => void,
): Promise<Replayable> {
  const { forge } = wiring;
  const { policy } = (await scratchRepo(wiring)).setup;
  const { pulls, reverts, notes, hasGaps, describe } = await readPast(wiring, {
    period,
    onRead,
    complete: (past) => withWording(forge, past),
  });
  const withheld = pulls.filter(({ wording }) => wording.body === undefined).length;
  if (withheld > 0)
    notes.push(`${count(withheld, "description")} may have been edited after the end, and went unread.`);
  const reviews = new PastReviews(wiring.store);

  async function* play(reviewer: Reviewer): AsyncGenerator<ReplayItem> {
    let clock = wiring.now();
    const repo = await scratchRepo({ ...wiring, now: () => clock });
    const { policy } = repo.setup;
    const setup = {
      ...repo.setup,
      policy: { ...policy, budget: oneReviewOnly(policy.budget.dollarsPerReview) },
    };
    const trustOf = trustOverTime(await openLedger(repo.wiring), policy.trust, pulls, reverts);

    for (const past of pulls) {
      clock = new Date(past.endedAt);
      const trust = await trustOf(past);
      const observed = await observe(repo, beforeTheEnd(past), EMPTY_RECORD);
      const given = {
        ...observed,
        setup,
        trust,
        sameHead: [],
        below: undefined,
        guessesComments: true as const,
      };
      const settled = await reviews.settle(past, given, repo.wiring, reviewer);
      const signedOff = await signedOffOwners(repo, settled.snapshot, settled.record, settled.identity);
      const facts = { ...settled, signedOff };
      const { reviewState, ...decided } = decisionOn(facts, past);
      await countOutcome(facts, reviewState, past, repo.wiring);
      yield { ...(await describe(past)), tier: facts.trust.tier, ...decided };
    }
  }

  return {
    size: pulls.length,
    notes: [...notes, ...branchNotes(pulls, policy), AS_OF_TODAY],
    hasGaps,
    dollarsPerDay: policy.budget.dollarsPerDay,
    ownConditions: ownConditions(policy),
    play,
  };
}

function decisionOn(facts: PullFacts, past: WordedPull) {
  const plain = judgePast(facts, past, []);
  const { decision, reason, verdict } = plain.reviewState;
  const needs = plain.verdictHold?.needs;
  const isOpenQuestion =
    needs === "diff" ||
    needs === "checks" ||
    (!needs && decision === "needs-human" && verdict !== undefined && isUnsettled(verdict));
  const { holds, unknown, closing, reviewState } = isOpenQuestion
    ? judgePast(facts, past, ["verdict"])
    : plain;
  const known: Action = closing.state === "pass" ? "close" : holds.length > 0 ? "hold" : "merge";
  return {
    reviewState,
    decision,
    reason,
    findings: verdict?.findings ?? [],
    action: isOpenQuestion ? "unknown" : known,
    holds,
    unknown,
    fault: facts.unreadable ?? verdict?.review?.failure?.message ?? null,
    usage: verdict?.review?.usage ?? NO_USAGE,
  } as const;
}

/** Only now does the ledger learn how it ended, by the step that the loop would take. */
async function countOutcome(
  facts: PullFacts,
  { decision, reason }: ReviewState,
  past: WordedPull,
  wiring: Wiring,
) {
  const { snapshot } = past;
  const decided = { subject: subjectOf(snapshot.pull), decision, reason, findings: [], dropped: [] };
  const ended = { ...facts, snapshot, pull: snapshot.pull, record: { ...facts.record, decided } };
  const tools = { ...wiring, change: () => changeAsItStood(wiring.forge, past) };
  for (const effect of outcomeEffects(ended)) if (!isWrite(effect)) await takeStep(effect, ended, tools);
}
