import { digest } from "../../domain/digest.ts";
import { addUsage, type ModelFailure } from "../../domain/review.ts";
import type { Attempt } from "../../fix/attempt.ts";
import type { Model } from "../../model/port.ts";
import { count } from "../../text/words.ts";
import { MINUTE, retryAfterFailure } from "../backoff.ts";
import type { Result } from "../loop.ts";
import type { Steward } from "../steward.ts";
import type { Step } from "./effects.ts";
import { givingUp, stopRevising } from "./endings.ts";
import { type FixRecord, fixRecord, type Job, withJob } from "./record.ts";
import { noticeText, proofText } from "./wording.ts";
import { changesBetween, runAgent } from "./workshop.ts";

type AttemptStep = Step & { kind: "attempt" };
type Update = (record: FixRecord) => FixRecord;

/** Renewed with each call to the model, and longer than one call or one run of the tests. */
const CLAIM = 20 * MINUTE;

/** Has the agent write a patch, or revise one. Whatever comes of it ends up in the record. */
export async function takeAttemptStep(step: AttemptStep, steward: Steward): Promise<Result<FixRecord>> {
  const { job, left } = step;
  const { wiring } = steward;
  if (!wiring.models) throw new Error("a fix was planned with no model");
  if (!(await claim(job, steward))) return { update: (record) => record, notes: [] };

  const revision = job.pushed && { edits: job.pushed.edits, left: left.map(({ text }) => text).join("\n\n") };
  const release = withJob(job, () => ({ busyUntil: undefined }));
  const attempt = await runAgent(
    steward,
    { ...job, revision },
    metered(wiring.models.main, job, steward),
  ).catch(async (error: unknown) => {
    await fixRecord(wiring, job.issue.number).amend(release);
    throw error;
  });
  const { update, reason } = await outcomeOf(attempt, step, steward);
  const key = `attempt:${digest([job.order.id, job.revisions, job.starts]).slice(0, 16)}`;
  const action = `${revision ? "revise the fix" : "write a fix"} with ${wiring.models.main.name}`;
  const outcome = ({ patch: "done", "gave-up": "refused", failed: "failed" } as const)[attempt.result];
  return {
    update: (record) => update(release(record)),
    notes: [{ key, action, reason, outcome, usage: attempt.usage }],
  };
}

const claimEnd = ({ wiring }: Steward) => new Date(wiring.now().getTime() + CLAIM).toISOString();

/** Counted first, so that a run which dies at it each time still comes to an end. False: another run was quicker. */
async function claim(job: Job, steward: Steward): Promise<boolean> {
  let isOurs = false;
  await fixRecord(steward.wiring, job.issue.number).amend(
    withJob(job, ({ starts, revisions, pending }) => {
      isOurs = starts === job.starts && revisions === job.revisions && !pending;
      return isOurs ? { starts: starts + 1, busyUntil: claimEnd(steward) } : {};
    }),
  );
  return isOurs;
}

/** Each call is charged to the job at once, so that a crash does not renew its budget. */
function metered(model: Model, job: Job, steward: Steward): Model {
  const document = fixRecord(steward.wiring, job.issue.number);
  return {
    ...model,
    async ask(request) {
      const reply = await model.ask(request);
      const charge = withJob(job, ({ dollars }) => ({
        dollars: dollars + (reply.usage.costUsd ?? 0),
        busyUntil: claimEnd(steward),
      }));
      // The answer is paid for. If the store stays down, the day's budget stops the next call.
      await document
        .amend((record) => ({ ...charge(record), usage: addUsage(record.usage, reply.usage) }))
        .catch(() => undefined);
      return reply;
    },
  };
}

async function outcomeOf(
  attempt: Attempt,
  step: AttemptStep,
  steward: Steward,
): Promise<{ update: Update; reason: string }> {
  const { job, left, pull } = step;
  const round = (latest: Job) => ({
    starts: 0,
    setback: undefined,
    revisions: latest.revisions + (job.pushed ? 1 : 0),
    addressed: [...new Set([...latest.addressed, ...left.map(({ key }) => key)])],
  });
  if (attempt.result === "failed") {
    const failure = { ...attempt.failure, message: await steward.wiring.mask(attempt.failure.message) };
    return { update: afterFailure(step, failure, steward.wiring.now()), reason: failure.message };
  }
  if (attempt.result === "gave-up") {
    const { why, tried } = attempt;
    if (pull === undefined) return { update: givingUp(job, why, tried), reason: why };
    const text = noticeText(
      "Reeve could not revise this.",
      why,
      tried,
      "A new review or comment has it try again.",
    );
    const notice = { id: `${job.order.id}-${job.revisions}`, on: pull, text };
    return { update: (record) => ({ ...withJob(job, round)(record), notice }), reason: why };
  }
  const { edits, title, summary, proof, tests } = attempt;
  const changes = await changesBetween(
    job.pushed?.edits ?? [],
    edits,
    steward.wiring.forge.files.sources(job.base.commit),
  );
  const pending = {
    edits,
    title,
    summary,
    proof,
    tests,
    changes,
    parent: job.pushed?.commit ?? job.base.commit,
  };
  // A run that outlasted its claim may find that another has finished the round.
  const isSameRound = (latest: Job) => !latest.pending && latest.pushed?.commit === job.pushed?.commit;
  return {
    update: withJob(job, (latest) => (isSameRound(latest) ? { ...round(latest), pending } : {})),
    reason: `It changes ${count(changes.length, "file")}. ${proofText(attempt)}`,
  };
}

function afterFailure({ job, pull }: AttemptStep, failure: ModelFailure, now: Date): Update {
  const setback = { at: now.toISOString(), attempts: (job.setback?.attempts ?? 0) + 1, failure };
  if (retryAfterFailure(setback)) return withJob(job, () => ({ setback }));
  return pull === undefined ? givingUp(job, failure.message, []) : stopRevising(job, pull, failure.message);
}
