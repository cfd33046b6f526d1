import { inWords } from "../../domain/condition.ts";
import type { JobPlan } from "../../fixes/item.ts";
import type { IssuePlan } from "../../issues/item.ts";
import type { Next } from "../../issues/next.ts";
import type { PullPlan } from "../../pulls/item.ts";
import type { TrainPlan } from "../../pulls/train/item.ts";
import type { RevertPlan } from "../../reverts/handler.ts";
import type { Paint } from "../output.ts";
import { decisionText } from "./review.ts";

/** How one kind of item stands after a visit. */
export type PlanView<Plan> = {
  text(plan: Plan, paint: Paint): string[];
  json(plan: Plan): object;
};

type Reviewed = Pick<PullPlan, "pull" | "reviewState">;

const hasEndedUnread = ({ pull, reviewState: { due, decision } }: Reviewed) =>
  pull.state !== "open" && due !== undefined && decision === "needs-human";

const reasonOf = (plan: Reviewed) =>
  hasEndedUnread(plan)
    ? `It was ${plan.pull.state} with no review of it as it stands.`
    : plan.reviewState.reason;

export const PULL_VIEW: PlanView<PullPlan> = {
  text: ({ pull, reviewState, holds, next }, paint) => [
    // No person is needed while Reeve is still at it.
    (reviewState.decision === "needs-human" && next.move === "reeve" && pull.state === "open") ||
    hasEndedUnread({ pull, reviewState })
      ? paint(reasonOf({ pull, reviewState }))
      : `${decisionText(reviewState.decision, paint)}${pull.state === "open" ? "" : `, ${pull.state}`}. ${paint(reviewState.reason)}`,
    ...(reviewState.decision === "approve" && pull.state === "open" ? holds : []).map((hold) =>
      heldText(inWords(hold), paint),
    ),
  ],
  json: ({ pull, reviewState, gate }) => ({
    state: pull.state,
    decision: reviewState.decision,
    reason: reasonOf({ pull, reviewState }),
    gate: gate.state,
  }),
};

export const TRAIN_VIEW: PlanView<TrainPlan> = {
  text: ({ lines }, paint) =>
    lines.length > 0
      ? lines.map(({ target, reason }) => `${paint(target, "bold")}: ${paint(reason)}`)
      : ["No pull request waits for one."],
  json: ({ lines }) => ({ targets: lines }),
};

export const REVERT_VIEW: PlanView<RevertPlan> = {
  text: ({ reason, revert }, paint) => [paint(reason), ...(revert ? [paint(revert.url)] : [])],
  json: ({ state, reason, revert }) => ({ state, reason, pull: revert?.number ?? null }),
};

export const ISSUE_VIEW: PlanView<IssuePlan> = {
  text: ({ next, hold }, paint) => [nextText(next, paint), ...(hold ? [heldText(hold, paint)] : [])],
  json: ({ issue, next, hold }) => ({ state: issue.state, ...nextJson(next), hold }),
};

const heldText = (why: string, paint: Paint) => `${paint("held", "yellow")}: ${paint(why)}`;

export function nextText(next: Next, paint: Paint): string {
  const until = next.next === "wait" ? ` It times out at ${next.until.toISOString()}.` : "";
  const guess = next.guessed ? " This is a guess from the wording: no model has read the new comments." : "";
  return `Next: ${paint(next.next, "bold")}. ${paint(next.reason)}${until}${guess}`;
}

export function nextJson(next: Next) {
  return {
    next: next.next,
    reason: next.reason,
    ...(next.next === "wait" && { until: next.until }),
    ...(next.guessed && { isGuess: true }),
  };
}

const triedIn = ({ state, record }: JobPlan) => (state === "ended" ? (record.ending?.tried ?? []) : []);

export const FIX_VIEW: PlanView<JobPlan> = {
  text: (plan, paint) => [
    `${paint(`fix ${plan.state}`, plan.state === "stalled" ? "yellow" : "bold")}. ${paint(plan.reason)}`,
    ...triedIn(plan).map((one) => `  tried: ${paint(one)}`),
    ...(plan.pull ? [paint(plan.pull.url)] : []),
  ],
  json: (plan) => ({
    state: plan.state,
    reason: plan.reason,
    tried: triedIn(plan),
    pull: plan.pull?.number ?? plan.record.ending?.pull ?? null,
    url: plan.pull?.url ?? null,
    proof: plan.record.job?.pushed?.proof ?? null,
  }),
};
