import type { Result } from "../engine/loop.ts";
import { Paused, type RepoContext } from "../engine/repo-context.ts";
import { digest } from "../text/digest.ts";
import { count } from "../text/words.ts";
import type { Attempt } from "./agent/task.ts";
import type { Step } from "./effects.ts";
import { afterFailure, givingUp, noticeFor } from "./endings.ts";
import { JobLease } from "./job-lease.ts";
import { type FixRecord, type Job, recordOfJob, withJob } from "./record.ts";
import { changesBetween, runAgent, withinBudget } from "./run-agent.ts";
import { noticeText, proofText } from "./wording.ts";

type AttemptStep = Step & { kind: "attempt" };
type Update = (record: FixRecord) => FixRecord;

const OUTCOMES = { patch: "done", "gave-up": "refused", failed: "failed" } as const;

/** Has the agent write a patch, or revise one. Whatever comes of it ends up in the record. */
export async function takeAttemptStep(step: AttemptStep, repo: RepoContext): Promise<Result<FixRecord>> {
  const { job, left } = step;
  const { wiring } = repo;
  if (!wiring.models) throw new Error("a fix was planned with no model");
  const lease = await JobLease.take(repo, job);
  if (!lease) return { update: (record) => record, notes: [] };
  const abandon = async (error: unknown): Promise<never> => {
    await recordOfJob(wiring, job).amend(lease.release(!(error instanceof Paused)));
    throw error;
  };

  const revision = job.pushed && {
    edits: job.pushed.edits,
    left: left.map(({ text }) => text).join("\n\n"),
    isBugFix: job.pushed.proof === "fails-then-passes",
  };
  const model = lease.guarding(withinBudget(repo, job, lease.charging(wiring.models.main)));
  const sandbox = wiring.sandbox && lease.outlasting(wiring.sandbox);
  const attempt = await runAgent(repo, { ...job, revision }, { model, sandbox }).catch(abandon);
  if (lease.interruption instanceof Paused) await abandon(lease.interruption);

  const { usage } = attempt;
  const key = `attempt:${digest([job.order.id, job.revisions, job.starts, job.setback?.attempts]).slice(0, 16)}`;
  const note = { key, action: `${revision ? "revise the fix" : "write a fix"} with ${model.name}`, usage };
  if (lease.interruption) {
    const reason = lease.interruption.message;
    return { update: lease.release(true), notes: [{ ...note, reason, outcome: "refused" }] };
  }
  const { update, reason } = await outcomeOf(attempt, step, repo);
  const release = lease.release(usage.inputTokens + usage.outputTokens > 0);
  const detail = attempt.result === "failed" ? attempt.detail : undefined;
  return {
    // Of a run that has lost its lease, only a patch is still worth having.
    update: (record) =>
      lease.isHeldIn(record) || attempt.result === "patch" ? update(release(record)) : record,
    notes: [{ ...note, reason, detail, outcome: OUTCOMES[attempt.result] }],
  };
}

async function outcomeOf(
  attempt: Attempt,
  step: AttemptStep,
  repo: RepoContext,
): Promise<{ update: Update; reason: string }> {
  const { job, left, pull } = step;
  const round = (latest: Job) => ({
    starts: 0,
    claim: undefined,
    setback: undefined,
    revisions: latest.revisions + (job.pushed ? 1 : 0),
    addressed: [...new Set([...latest.addressed, ...left.map(({ key }) => key)])],
  });
  if (attempt.result === "failed") {
    const failure = { ...attempt.failure, message: await repo.wiring.mask(attempt.failure.message) };
    return {
      update: afterFailure({ job, step: "attempt", pull, failure }, repo.wiring.now()),
      reason: failure.message,
    };
  }
  if (attempt.result === "gave-up") {
    const { why, tried } = attempt;
    if (pull === undefined) return { update: givingUp(job, pull, why, tried), reason: why };
    if (job.revisions + 1 >= repo.setup.policy.fix.maxRevisions) {
      const last = `The last revision that \`fix.maxRevisions\` allows failed. ${why}`;
      const stop = givingUp(job, pull, last, tried);
      return { update: (record) => stop(withJob(job, round)(record)), reason: why };
    }
    const next = "Reeve tries again after a maintainer's next review or comment.";
    const text = noticeText("Reeve could not revise this pull request.", why, tried, next);
    const told = noticeFor(job, text, `${job.order.id}-${job.revisions}`, pull);
    return { update: (record) => ({ ...withJob(job, round)(record), ...told }), reason: why };
  }
  const { result: _result, diff: _diff, usage: _usage, ...patch } = attempt;
  const sources = repo.wiring.forge.files.sources(job.base.commit);
  const changes = await changesBetween(job.pushed?.edits ?? [], patch.edits, sources);
  const pending = { ...patch, changes, parent: job.pushed?.commit ?? job.base.commit };
  // A run that outlasted its lease may find that another has finished the round.
  const isSameRound = (latest: Job) => !latest.pending && latest.pushed?.commit === job.pushed?.commit;
  return {
    update: withJob(job, (latest) => (isSameRound(latest) ? { ...round(latest), pending } : {})),
    reason: `It changes ${count(changes.length, "file")}. ${proofText(attempt)}`,
  };
}
