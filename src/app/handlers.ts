import { unmet } from "../domain/condition.ts";
import { fixedIssue } from "../domain/fix-branch.ts";
import type { ItemRef } from "../engine/item-kinds.ts";
import type { Handlers, LookOf } from "../engine/scheduler.ts";
import type { Effect as FixEffect } from "../fixes/effects.ts";
import { fixHandler } from "../fixes/handler.ts";
import type { FixPlan } from "../fixes/item.ts";
import { type PullFixPlan, pullFixHandler } from "../fixes/on-pull/handler.ts";
import { mayHaveOrder } from "../fixes/orders.ts";
import { watchIssue } from "../fixes/watchlist.ts";
import { issueHandler } from "../issues/handler.ts";
import { type IssuePlan, settleIssue } from "../issues/item.ts";
import { pullHandler, pullsAt, relatedPulls } from "../pulls/handler.ts";
import type { PullPlan } from "../pulls/item.ts";
import { TRAINS, trainHandler, trainsAt } from "../pulls/train/handler.ts";
import type { TrainPlan } from "../pulls/train/item.ts";
import { type RevertPlan, revertHandler, watchedAt } from "../reverts/handler.ts";

export type Plans = {
  pull: PullPlan;
  issue: IssuePlan;
  fix: FixPlan;
  "pull-fix": PullFixPlan;
  train: TrainPlan;
  revert: RevertPlan;
};
export type Look = LookOf<Plans>;

const PUSHES: FixEffect["kind"][] = ["push", "open"];

/** Each subject's handler, and the work that one subject gives to another. */
export const HANDLERS: Handlers<Plans> = {
  pull: {
    ...pullHandler,
    followUps(repo, settled) {
      const { pull, holds, gate } = settled.plan;
      const pulls = relatedPulls(repo, settled).map((number): ItemRef => ({ kind: "pull", number }));
      if (settled.plan.wakesTrain) pulls.push(TRAINS);
      if (unmet(gate).some(({ needs }) => needs === "fix"))
        return [{ kind: "pull-fix", number: pull.number }, ...pulls];
      const issue = fixedIssue(pull, repo.wiring.forge.repository);
      const mayNeedWork = pull.state !== "open" || holds.some(({ state }) => state === "block");
      return issue !== undefined && mayNeedWork ? [{ kind: "fix", number: issue }, ...pulls] : pulls;
    },
  },
  issue: {
    ...issueHandler,
    // A request for a fix is noted before Reeve's own writes, which would hide whether the issue has changed since.
    settle: (repo, number) =>
      settleIssue(repo, number, async (snapshot) => {
        if (!repo.wiring.dryRun && mayHaveOrder(repo, snapshot))
          await watchIssue(repo.wiring, snapshot.issue);
      }),
    followUps: (repo, { plan }, number) => (mayHaveOrder(repo, plan) ? [{ kind: "fix", number }] : []),
  },
  fix: {
    ...fixHandler,
    followUps(_repo, { plan, sent }) {
      // An Action's own token starts no run for what it pushes.
      const hasPushed = PUSHES.some((kind) => sent.has(kind));
      return hasPushed && plan.pull ? [{ kind: "pull", number: plan.pull.number }] : [];
    },
  },
  "pull-fix": {
    ...pullFixHandler,
    followUps: (_repo, { plan }, number) => (plan.isReleased ? [{ kind: "pull", number }] : []),
  },
  train: trainHandler,
  revert: revertHandler,
  itemsAt: async (repo, commit, queued) => [
    ...(await pullsAt(repo, commit, queued)).map((number): ItemRef => ({ kind: "pull", number })),
    ...(await trainsAt(repo, commit)),
    ...(await watchedAt(repo, commit)),
  ],
};
