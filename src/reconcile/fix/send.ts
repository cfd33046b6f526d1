import { isRateLimit, messageOf, ServiceError } from "../../domain/errors.ts";
import { marker } from "../../domain/own.ts";
import type { Written } from "../loop.ts";
import type { Wiring } from "../steward.ts";
import type { Write } from "./effects.ts";
import { givingUp, noticeFor } from "./endings.ts";
import { type FixRecord, type Job, withJob } from "./record.ts";
import { commitMessage, isCommitOf, noticeText, noticeTopic } from "./wording.ts";

export function describeWrite(write: Write): string {
  switch (write.kind) {
    case "push":
      return `push ${write.job.pushed ? "a revision" : "the fix"} to ${write.job.branch}`;
    case "open":
      return `open a pull request into ${write.job.base.branch}`;
    case "describe":
      return "bring the description up to date";
    case "tell":
      return "comment";
    case "remove-comment":
      return "remove a duplicate comment";
  }
}

export async function send(write: Write, wiring: Wiring): Promise<Written<FixRecord>> {
  const { proposals, comments } = wiring.forge;
  switch (write.kind) {
    case "push":
      return push(write, wiring);
    case "open": {
      const { job, title, body } = write;
      const outcome = await proposals
        .open({ branch: job.branch, base: job.base.branch, title, body })
        .catch(asRefusal);
      return "refusal" in outcome ? refused(job, outcome.refusal, wiring) : { outcome: "done" };
    }
    case "describe":
      await proposals.describe(write.pull, write.body);
      break;
    case "tell":
      await comments.create(write.notice.on, `${marker(noticeTopic(write.notice.id))}\n${write.notice.text}`);
      break;
    case "remove-comment":
      await comments.remove(write.id);
  }
  return { outcome: "done" };
}

export function pushedAs(job: Job, commit: string, now: Date) {
  return withJob(job, ({ pending }) => {
    if (!pending) return {};
    const { parent: _parent, changes: _changes, ...patch } = pending;
    return { pending: undefined, setback: undefined, pushed: { ...patch, commit, at: now.toISOString() } };
  });
}

async function push({ job, pending }: Write & { kind: "push" }, wiring: Wiring): Promise<Written<FixRecord>> {
  const outcome = await wiring.forge.proposals
    .commit({
      branch: job.branch,
      parent: pending.parent,
      isNew: !job.pushed,
      message: commitMessage(job, pending),
      edits: pending.changes,
    })
    .catch(asRefusal);
  if ("refusal" in outcome) return refused(job, outcome.refusal, wiring);
  if (outcome.result === "pushed")
    return { outcome: "done", update: pushedAs(job, outcome.commit, wiring.now()) };
  const detail = `Someone else has pushed to ${job.branch}.`;
  const tip = await wiring.forge.proposals.tip(job.branch);
  // Another run may have pushed this very patch, which the next look notes.
  if (tip && isCommitOf(pending, tip)) return { outcome: "done" };
  const update = job.pushed ? withJob(job, () => ({ pending: undefined })) : givingUp(job, detail, []);
  return { outcome: "refused", detail, update };
}

function asRefusal(error: unknown): { refusal: string } {
  if (!(error instanceof ServiceError) || error.transient || isRateLimit(error)) throw error;
  return { refusal: messageOf(error) };
}

/** The patch has been paid for, so it is kept until the refusal is mended. That is said once. */
async function refused(job: Job, refusal: string, { mask, now }: Wiring): Promise<Written<FixRecord>> {
  const message = await mask(refusal);
  const setback = {
    at: now().toISOString(),
    attempts: (job.setback?.attempts ?? 0) + 1,
    failure: { kind: "rejected" as const, message, transient: false },
  };
  const text = noticeText(
    "Reeve has a fix, and the forge refuses it.",
    message,
    [],
    "Reeve keeps it, and tries again.",
  );
  const notice = job.setback
    ? {}
    : noticeFor({ ...job.order, id: `${job.order.id}-refused` }, job.issue.number, text);
  return {
    outcome: "refused",
    detail: message,
    update: (record) => ({ ...withJob(job, () => ({ setback }))(record), ...notice }),
  };
}
