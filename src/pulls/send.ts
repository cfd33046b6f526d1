import { type MergeOutcome, type Outcome, unsupported } from "../adapters/forge/port.ts";
import type { PullRequest } from "../domain/pull.ts";
import type { Written } from "../engine/loop.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { isCommonWrite, sendCommon } from "../engine/writes.ts";
import type { Effect, Write } from "./effects.ts";
import { endTurn, holdsTurn, prolongTurn, type Turn, takeTurn } from "./merge-turns.ts";
import { isSameSubject, KEPT_IDS, type PullRecord, pullRecord, type Subject, subjectOf } from "./record.ts";
import { publishCheck } from "./same-head-check.ts";
import { takeUpdateTurn } from "./update-line.ts";

type Sent = Written<PullRecord>;

const NOT_ITS_TURN: Sent = { outcome: "refused", detail: "Another merge came first." };

/** `confirm` rejects if the last look no longer holds. `finished` are the merge turns that it takes in. */
type LastLook = { confirm(): Promise<void>; finished: Turn[] };

export async function send(
  write: Effect & Write,
  pull: PullRequest,
  repo: RepoContext,
  look: LastLook,
): Promise<Sent> {
  const { wiring } = repo;
  const { forge } = wiring;
  const item = { kind: "pull", number: pull.number } as const;
  const done = (): Sent => ({ outcome: "done" });
  const refusable = (kind: keyof PullRecord["refusals"]) => (outcome: Outcome) =>
    outcome.done ? done() : refused(kind, outcome.refusal, subjectOf(pull), wiring);

  if (isCommonWrite(write)) return sendCommon(write, item, forge).then(done);
  switch (write.kind) {
    case "comment":
      return write.replaces
        ? forge.comments.edit(write.replaces, write.body).then(done)
        : forge.comments.create(item, write.body).then(done);
    case "answer":
      await forge.comments.create(item, write.body);
      return {
        outcome: "done",
        update: (record) => ({
          ...record,
          answers: [...record.answers.filter(({ to }) => to !== write.id), { to: write.id, isPosted: true }],
        }),
      };
    case "open-threads":
      return once(
        (await forge.threads?.open(pull.number, write.review)) ?? unsupported("comment on lines"),
        write.ids,
      );
    case "settle": {
      const outcome =
        (await forge.threads?.settle(write.thread, write.body)) ?? unsupported("resolve a thread");
      if (!outcome.done) return refused("settle", outcome.refusal, subjectOf(pull), wiring);
      return {
        outcome: "done",
        update: ({ refusals: { settle: _, ...refusals }, ...record }) => ({
          ...record,
          refusals,
          settled: [...record.settled, write.id].slice(-KEPT_IDS),
        }),
      };
    }
    case "tier-label":
      return forge.labels.add(item, [write.label]).then(done);
    case "update-branch":
      return updateBranch(pull, repo, look);
    case "dequeue": {
      const outcome = (await forge.merges?.dequeue?.(pull.number)) ?? unsupported("leave a merge queue");
      return outcome.done
        ? { outcome: "done", update: (record) => ({ ...record, queued: undefined }) }
        : { outcome: "refused", detail: outcome.refusal };
    }
    case "group-check":
    case "check":
      return publishCheck(repo, write.head, write.report).then(done);
    case "approve": {
      const review = { commit: write.head, stance: "approve", body: write.body } as const;
      return refusable("approve")(
        (await forge.reviews?.submit(pull.number, review)) ?? unsupported("approve"),
      );
    }
    case "dismiss":
      return refusable("dismiss")(
        (await forge.reviews?.dismiss(pull.number, write.id, write.reason)) ??
          unsupported("dismiss a review"),
      );
    case "close":
      return forge.pulls.close(pull.number).then(done);
    case "merge":
      return merge(write, pull, wiring, look);
  }
}

/** The summary has every finding, so what the forge refuses here is not worth a second try. */
function once(outcome: Outcome, ids: string[]): Sent {
  const update = (record: PullRecord) => {
    const open = new Set(record.decided?.findings.map(({ id }) => id));
    const past = record.posted.filter((id) => !open.has(id)).slice(-KEPT_IDS);
    return { ...record, posted: [...past, ...record.posted.filter((id) => open.has(id)), ...ids] };
  };
  return outcome.done ? { outcome: "done", update } : { outcome: "refused", detail: outcome.refusal, update };
}

async function updateBranch(pull: PullRequest, repo: RepoContext, { confirm }: LastLook): Promise<Sent> {
  const { wiring } = repo;
  if (!(await takeUpdateTurn(repo, pull)))
    return { outcome: "refused", detail: "Another update came first." };
  // Noted first, so that approvals carry over even if Reeve never hears the answer.
  let earlier: PullRecord["update"];
  await pullRecord(wiring, pull.number).amend((record) => {
    earlier = record.update;
    return earlier?.head === pull.head
      ? record
      : { ...record, update: { head: pull.head, onto: pull.baseCommit } };
  });
  await confirm();
  const outcome =
    (await wiring.forge.merges?.updateBranch?.(pull.number, pull.head)) ?? unsupported("update a branch");
  if (outcome.done) return { outcome: "done" };
  // GitHub updates some time after it has agreed to, so the call before this one may be the reason.
  const sent = await refused("update", outcome.refusal, subjectOf(pull), wiring);
  return { ...sent, update: (record) => ({ ...(sent.update?.(record) ?? record), update: earlier }) };
}

async function merge(
  { head, baseCommit, method, maxPerDay }: Write & { kind: "merge" },
  pull: PullRequest,
  wiring: Wiring,
  { confirm, finished }: LastLook,
): Promise<Sent> {
  const turn = await takeTurn(wiring, pull, { maxPerDay, finished });
  if (!turn) return NOT_ITS_TURN;
  await confirm().catch(async (error: unknown) => {
    await endTurn(wiring, turn, false);
    throw error;
  });
  if (wiring.store.flush && !(await holdsTurn(wiring, turn))) return NOT_ITS_TURN;
  // A push can land after the last look. Given the reviewed head, the forge merges nothing else.
  const request = { head, base: pull.base, method };
  const outcome =
    (await wiring.forge.merges?.merge(pull.number, { ...request, baseCommit })) ?? unsupported("merge");
  return afterMerge(outcome, { subject: subjectOf(pull), turn }, wiring);
}

/** Takes in the forge's answer to a merge, which may come on a later visit. */
export async function afterMerge(
  outcome: MergeOutcome,
  { subject, turn }: { subject: Subject; turn: Turn },
  wiring: Wiring,
): Promise<Sent> {
  if (outcome.result === "pending") {
    const pendingMerge = { id: outcome.id, subject, turn: await prolongTurn(wiring, turn) };
    const detail = "The forge is still merging it.";
    return { outcome: "begun", detail, update: (record) => ({ ...record, pendingMerge }) };
  }
  await endTurn(wiring, turn, outcome.result === "merged" || outcome.result === "queued");
  switch (outcome.result) {
    case "queued":
      return {
        outcome: "done",
        detail: "It is in the merge queue.",
        update: (record) => ({ ...record, queued: subject }),
      };
    case "merged":
      return { outcome: "done" };
    case "refused":
      return refused("merge", outcome.refusal, subject, wiring);
    case "moved":
      return { outcome: "refused", detail: "A push, a retarget or a move of the target came first." };
    case "later":
      return { outcome: "refused", detail: "The forge is not ready to merge it yet." };
  }
}

async function refused(
  kind: keyof PullRecord["refusals"],
  why: string,
  subject: Subject,
  wiring: Wiring,
): Promise<Sent> {
  const [reason, at] = [await wiring.mask(why), wiring.now().toISOString()];
  const update = (record: PullRecord): PullRecord => {
    const earlier = record.refusals[kind];
    const attempts = earlier && isSameSubject(earlier.subject, subject) ? earlier.attempts + 1 : 1;
    return { ...record, refusals: { ...record.refusals, [kind]: { subject, reason, at, attempts } } };
  };
  return { outcome: "refused", detail: reason, update };
}
