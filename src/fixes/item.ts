import { abilityOf } from "../adapters/forge/port.ts";
import type { Issue } from "../domain/issue.ts";
import type { PullRequest } from "../domain/pull.ts";
import { MINUTE } from "../engine/backoff.ts";
import { type Item, type Settled, type Task, Visit } from "../engine/loop.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { writeTask } from "../engine/writes.ts";
import { digest } from "../text/digest.ts";
import { takeAttemptStep } from "./attempt-step.ts";
import { decide } from "./decide.ts";
import type { Effect, Plan } from "./effects.ts";
import { observe } from "./observe.ts";
import { type FixRecord, fixRecord } from "./record.ts";
import { sendingOf } from "./send.ts";

export type JobPlan = Pick<Plan, "state" | "reason"> & {
  /** Set while Reeve looks after it. */
  pull: PullRequest | undefined;
  record: FixRecord;
  lookAgainAt: Date;
};
export type FixPlan = JobPlan & { issue: Issue };

const ROUTINE = 30 * MINUTE;

export function settleFix(repo: RepoContext, issue: number): Promise<Settled<FixPlan>> {
  return new Visit(repo, fixItem(repo, issue)).settle();
}

/** Decides as the loop would, and applies nothing. Undefined if no fix was ever asked for. */
export async function explainFix(repo: RepoContext, issue: number): Promise<FixPlan | undefined> {
  const item = fixItem(repo, issue);
  const { value, version } = await item.document.load();
  return version === undefined ? undefined : (await item.plan(issue, value)).plan;
}

/** What must be read from the forge depends on the record, so `plan` reads it and `snapshot` nothing. */
function fixItem(repo: RepoContext, number: number): Item<FixRecord, number, FixPlan> {
  const { wiring } = repo;
  return {
    document: fixRecord(wiring, number),
    snapshot: async () => number,
    async plan(_, record) {
      const facts = await observe(repo, await abilityOf(wiring.forge, "issues").snapshot(number), record);
      const { plan, tasks } = planned(repo, number, record, decide(facts));
      return { plan: { ...plan, issue: facts.issue, pull: facts.proposed?.pull }, tasks };
    },
  };
}

/** A plan as the loop takes it. */
export function planned(repo: RepoContext, number: number, record: FixRecord, plan: Plan) {
  const { state, reason, effects, dueAt } = plan;
  const lookAgainAt = dueAt ?? new Date(repo.wiring.now().getTime() + ROUTINE);
  // A dry run keeps no patch, and takes no order from the run that would answer it.
  const isIdle = repo.setup.fault !== undefined || repo.wiring.dryRun;
  return {
    plan: { state, reason, record, lookAgainAt },
    tasks: isIdle ? [] : effects.map((effect) => taskOf(effect, number, repo)),
  };
}

function taskOf(effect: Effect, issue: number, repo: RepoContext): Task<FixRecord> {
  const { reason } = effect;
  if (effect.kind === "attempt")
    return { kind: "step", isSlow: true, run: () => takeAttemptStep(effect, repo) };
  if (effect.kind === "note") {
    const { update, action } = effect;
    const notes = action
      ? [{ key: `note:${digest([action, reason])}`, action, reason, outcome: "done" as const }]
      : [];
    return { kind: "step", isSlow: false, run: async () => ({ update, notes }) };
  }
  const what = effect.kind === "push" ? effect.pending : effect.kind === "open" ? effect.job.branch : effect;
  const key = `${effect.kind}:${digest(what).slice(0, 16)}`;
  return writeTask(effect, { key }, repo.setup.policy, sendingOf(effect, issue, repo));
}
