import { abilityOf } from "../adapters/forge/port.ts";
import { isRateLimit, messageOf, ServiceError } from "../domain/errors.ts";
import { marker } from "../domain/own.ts";
import type { Written } from "../engine/loop.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import type { Sending } from "../engine/writes.ts";
import type { Write } from "./effects.ts";
import { afterFailure, givingUp } from "./endings.ts";
import { pushToPull } from "./on-pull/push.ts";
import { addressOf, type FixRecord, pushedAs, withJob } from "./record.ts";
import { commitMessage, isCommitOf, noticeTopic } from "./wording.ts";

export function sendingOf(write: Write, issue: number, repo: RepoContext): Sending<FixRecord> {
  const { wiring } = repo;
  const { forge } = wiring;
  switch (write.kind) {
    case "push": {
      const { job, pending } = write;
      const action = `push ${job.pushed ? "a revision" : "the fix"} to ${job.branch}`;
      return ["fix", action, () => (job.onPull ? pushToPull(repo, job, pending) : push(write, wiring))];
    }
    case "open":
      return ["fix", `open a pull request into ${write.job.base.branch}`, () => open(write, wiring)];
    case "describe": {
      const send = () => abilityOf(forge, "proposals").describe(write.pull, write.body);
      return ["fix", "bring the description up to date", send];
    }
    case "tell": {
      const { id, text } = write.notice;
      const item = addressOf(write.notice, issue);
      return ["comment", "comment", () => forge.comments.create(item, `${marker(noticeTopic(id))}\n${text}`)];
    }
    case "remove-comment":
      return ["comment", "remove a duplicate comment", () => forge.comments.remove(write.id)];
  }
}

async function open(write: Write & { kind: "open" }, wiring: Wiring): Promise<Written<FixRecord>> {
  const { job, title, body } = write;
  const outcome = await abilityOf(wiring.forge, "proposals")
    .open({ branch: job.branch, base: job.base.branch, title, body })
    .catch(asRefusal);
  if ("refusal" in outcome) return refused(write, outcome.refusal, wiring);
  return { outcome: "done", update: withJob(job, () => ({ setback: undefined })) };
}

async function push(write: Write & { kind: "push" }, wiring: Wiring): Promise<Written<FixRecord>> {
  const { job, pending } = write;
  const outcome = await abilityOf(wiring.forge, "proposals")
    .commit({
      branch: job.branch,
      parent: pending.parent,
      isNew: !job.pushed,
      message: commitMessage(job, pending),
      edits: pending.changes,
    })
    .catch(asRefusal);
  if ("refusal" in outcome) return refused(write, outcome.refusal, wiring);
  if (outcome.result === "pushed")
    return { outcome: "done", update: pushedAs(job, outcome.commit, wiring.now()) };
  const detail = `Someone else has pushed to ${job.branch}.`;
  const tip = await abilityOf(wiring.forge, "proposals").tip(job.branch);
  // Another run may have pushed this very patch, which the next look notes.
  if (tip && isCommitOf(pending, tip)) return { outcome: "done" };
  const update = job.pushed ? withJob(job, () => ({ pending: undefined })) : givingUp(job, undefined, detail);
  return { outcome: "refused", detail, update };
}

function asRefusal(error: unknown): { refusal: string } {
  if (!(error instanceof ServiceError) || error.transient || isRateLimit(error)) throw error;
  return { refusal: messageOf(error) };
}

/** The patch has been paid for, so it is kept while the refusal may yet be mended. */
async function refused(
  write: Write & { kind: "push" | "open" },
  refusal: string,
  { mask, now }: Wiring,
): Promise<Written<FixRecord>> {
  const failure = { kind: "rejected" as const, message: await mask(refusal), transient: false };
  const pull = write.kind === "push" ? write.pull : undefined;
  const update = afterFailure({ job: write.job, step: write.kind, pull, failure }, now());
  return { outcome: "refused", detail: failure.message, update };
}
