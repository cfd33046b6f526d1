import { type CheckReport, type Outcome, unsupported } from "../adapters/forge/port.ts";
import { ServiceError } from "../domain/errors.ts";
import type { PullRequest } from "../domain/pull.ts";
import type { Written } from "../engine/loop.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { commonSending, type Sending } from "../engine/writes.ts";
import { count, shortCommit } from "../text/words.ts";
import { applySending } from "./apply/send.ts";
import { sendReply } from "./discussion/send.ts";
import type { Effect, Write } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { merge } from "./merge.ts";
import { openPullsOf } from "./open-pulls.ts";
import type { MergeLock } from "./record.ts";
import { KEPT_IDS, type PullRecord, pullRecord, subjectOf } from "./record.ts";
import { refused } from "./refusals.ts";
import { takeUpdateLock } from "./update-line.ts";

type Sent = Written<PullRecord>;

export function sendingOf(
  write: Effect & Write,
  facts: PullFacts,
  repo: RepoContext,
  released: MergeLock[],
): Sending<PullRecord> {
  const { pull } = facts;
  const { wiring } = repo;
  const { forge } = wiring;
  const { number } = pull;
  const item = { kind: "pull", number } as const;
  const unlessRefused = (kind: keyof PullRecord["refusals"], outcome: Outcome, update?: Sent["update"]) =>
    outcome.done ? done(update) : refused(kind, outcome.refusal, subjectOf(pull), wiring);

  switch (write.kind) {
    case "add-labels":
    case "remove-label":
    case "remove-comment":
    case "react":
      return commonSending(write, item, forge);
    case "tier-label":
      return ["tierLabel", `label ${write.label.name}`, () => forge.labels.add(item, [write.label])];
    case "comment": {
      const { replaces, body } = write;
      return replaces
        ? ["comment", "update the comment", () => forge.comments.edit(replaces, body)]
        : ["comment", "post the comment", () => forge.comments.create(item, body)];
    }
    case "answer": {
      const send = () => forge.comments.create(item, write.body).then(() => answered(write.id));
      return ["comment", "answer a command", send];
    }
    case "refusal": {
      const send = () =>
        sendReply({ ...write, kind: "reply" }, number, wiring).then(() => answered(write.id));
      return ["comment", "say why a command was refused", send];
    }
    case "apply":
      return applySending(write, facts, repo);
    case "reply":
      return ["comment", "answer a question", () => sendReply(write, number, wiring)];
    case "remove-reply":
      return ["comment", "remove a duplicate reply", async () => forge.threads?.removeReply?.(write.id)];
    case "open-threads": {
      const send = async () =>
        once((await forge.threads?.open(number, write.review)) ?? unsupported("comment on lines"), write.ids);
      return ["comment", `post ${count(write.review.comments.length, "line comment")}`, send];
    }
    case "settle": {
      const send = async () => {
        const outcome =
          (await forge.threads?.settle(write.thread, write.body)) ?? unsupported("resolve a thread");
        return unlessRefused("settle", outcome, ({ refusals: { settle: _, ...refusals }, ...record }) => ({
          ...record,
          refusals,
          settled: [...record.settled, write.id].slice(-KEPT_IDS),
        }));
      };
      return ["comment", `resolve the thread on ${write.thread.path}`, send];
    }
    case "check":
    case "group-check": {
      const check = write.kind === "check" ? "the check" : "the merge group's check";
      return [
        "check",
        `set ${check} to ${write.report.state}`,
        () => publishCheck(repo, write.head, write.report),
      ];
    }
    case "approve": {
      const review = { commit: write.head, stance: "approve", body: write.body } as const;
      const send = async () =>
        unlessRefused("approve", (await forge.reviews?.submit(number, review)) ?? unsupported("approve"));
      return ["approve", "submit an approving review", send];
    }
    case "dismiss": {
      const send = async () => {
        const outcome = await forge.reviews?.dismiss(number, write.id, write.reason);
        return unlessRefused("dismiss", outcome ?? unsupported("dismiss a review"));
      };
      // Taking back an approval is part of keeping the verdict true, also after approving was switched off.
      return ["check", "withdraw the approving review", send];
    }
    case "dequeue": {
      const send = async (): Promise<Sent> => {
        const outcome = (await forge.merges?.dequeue?.(number)) ?? unsupported("leave a merge queue");
        if (!outcome.done) return { outcome: "refused", detail: outcome.refusal };
        return done((record) => ({ ...record, queued: undefined }));
      };
      // Like a withdrawn approval, this only takes back what Reeve let happen.
      return ["check", "take it out of the merge queue", send];
    }
    case "update-branch":
      return ["merge", "update the branch", (confirm) => updateBranch(pull, repo, confirm)];
    case "merge":
      return [
        "merge",
        `merge ${shortCommit(write.head)} (${write.method})`,
        (confirm) =>
          merge(write, pull, wiring, { confirm, released, freeze: facts.setup.policy.merge.freeze }),
      ];
    case "close":
      return ["close", "close", () => forge.pulls.close(number)];
  }
}

const done = (update?: Sent["update"]): Sent => ({ outcome: "done", update });

const answered = (id: string) =>
  done((record) => ({
    ...record,
    answers: [...record.answers.filter(({ to }) => to !== id), { to: id, isPosted: true }],
  }));

/** The summary has every finding, so what the forge refuses here is not worth a second try. */
function once(outcome: Outcome, ids: string[]): Sent {
  const update = (record: PullRecord) => {
    const open = new Set(record.decided?.findings.map(({ id }) => id));
    const past = record.posted.filter((id) => !open.has(id)).slice(-KEPT_IDS);
    return { ...record, posted: [...past, ...record.posted.filter((id) => open.has(id)), ...ids] };
  };
  return outcome.done ? { outcome: "done", update } : { outcome: "refused", detail: outcome.refusal, update };
}

async function updateBranch(
  pull: PullRequest,
  repo: RepoContext,
  confirm: () => Promise<void>,
): Promise<Sent> {
  const { wiring } = repo;
  if (!(await takeUpdateLock(repo, pull)))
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

export class SameHeadChanged extends ServiceError {
  constructor() {
    super({ message: "The pull requests that share its head have changed. Try again.", transient: true });
  }
}

/** A success counts for every pull request at that commit, also one that came while the model was asked. */
async function publishCheck(repo: RepoContext, commit: string, report: CheckReport): Promise<void> {
  const open = openPullsOf(repo);
  const sharers = () => open.at(commit).map(({ number, base }) => `${number} ${base}`);
  const judged = sharers();
  if (report.state === "success" && judged.length > 0) {
    await open.catchUp();
    if (sharers().some((sharer) => !judged.includes(sharer))) throw new SameHeadChanged();
  }
  await repo.wiring.forge.checks.publish(commit, report);
}
