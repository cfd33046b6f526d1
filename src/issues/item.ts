import { abilityOf } from "../adapters/forge/port.ts";
import type { IssueSnapshot } from "../domain/issue.ts";
import type { LogEntry } from "../engine/log.ts";
import { type Item, type Settled, type Task, Visit } from "../engine/loop.ts";
import { withReceipts } from "../engine/receipts.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { commonSending, type Sending, writeTask } from "../engine/writes.ts";
import { lessonTasks } from "../lessons/tasks.ts";
import { digest } from "../text/digest.ts";
import { decide, type Plan } from "./decide.ts";
import { asOutage, setbackFor, takeDraftStep } from "./draft-step.ts";
import { type Effect, isWrite, type Write } from "./effects.ts";
import { lessonOrders } from "./lessons.ts";
import { type IssueFacts, observe } from "./observe.ts";
import { takeReadStep } from "./read-step.ts";
import { receiptEffects } from "./receipts.ts";
import { type IssueRecord, issueRecord, withAttempt } from "./record.ts";

export type IssuePlan = Plan & Pick<IssueSnapshot, "issue" | "comments">;
export type IssueExplanation = IssuePlan & Pick<IssueRecord, "log" | "usage" | "prunedOn">;

/** Called with each fresh snapshot, before Reeve writes anything that follows from it. */
type OnSnapshot = (snapshot: IssueSnapshot) => Promise<void>;

export function settleIssue(
  repo: RepoContext,
  number: number,
  onSnapshot?: OnSnapshot,
): Promise<Settled<IssuePlan>> {
  return new Visit(repo, issueItem(repo, number, onSnapshot)).settle();
}

/** Decides as the loop would, and applies nothing. */
export async function explainIssue(repo: RepoContext, number: number): Promise<IssueExplanation> {
  const item = issueItem(repo, number);
  const { value: record } = await item.document.load();
  const { plan } = await item.plan(await item.snapshot(), record);
  return { ...plan, log: record.log, usage: record.usage, prunedOn: record.prunedOn };
}

function issueItem(
  repo: RepoContext,
  number: number,
  onSnapshot?: OnSnapshot,
): Item<IssueRecord, IssueSnapshot, IssuePlan> {
  return {
    document: issueRecord(repo.wiring, number),
    async snapshot() {
      const snapshot = await abilityOf(repo.wiring.forge, "issues").snapshot(number);
      await onSnapshot?.(snapshot);
      return snapshot;
    },
    async plan(snapshot, record) {
      const facts = await observe(repo, snapshot, record);
      const plan = decide(facts);
      // The policy can break in the middle of a visit.
      const effects = repo.setup.fault ? [] : [...receiptEffects(facts, repo.wiring.forge), ...plan.effects];
      const own = effects.map(
        (effect): Task<IssueRecord> => ({
          ...taskOf(effect, facts, repo),
          remember: (record, entry) => remembered(record, effect, entry),
        }),
      );
      const orders = repo.setup.fault ? [] : await lessonOrders(repo, snapshot);
      const lessons = await lessonTasks<IssueRecord>(
        repo,
        { kind: "issue", number },
        orders,
        snapshot.comments,
      );
      return {
        plan: { ...plan, issue: snapshot.issue, comments: snapshot.comments },
        tasks: [...lessons, ...own],
      };
    },
  };
}

function remembered(record: IssueRecord, effect: Effect, entry: LogEntry): IssueRecord {
  if (effect.kind === "react") return withReceipts(record, effect.receipts);
  if (effect.kind !== "refusal")
    return withAttempt(record, entry, effect.kind === "reply" ? effect.to : undefined);
  return entry.outcome === "begun" ? record : withReceipts(record, [{ id: `refusal ${effect.id}` }]);
}

function taskOf(effect: Effect, facts: IssueFacts, repo: RepoContext): Task<IssueRecord> {
  if (!isWrite(effect)) {
    if (effect.kind === "read")
      return { kind: "step", isSlow: true, run: () => takeReadStep(effect.message, facts, repo) };
    return effect.kind === "draft"
      ? { kind: "step", isSlow: true, run: () => takeDraftStep(effect, facts, repo) }
      : {
          kind: "step",
          isSlow: false,
          overview: effect.fields.overview,
          run: async () => ({ update: (record) => ({ ...record, ...effect.fields }), notes: [] }),
        };
  }
  // The same label comes and goes with each message, so their number is part of what makes a write the same.
  const hash = digest([effect, facts.conversation.messages.length]).slice(0, 16);
  // A reply is one write for each comment that it answers, however it is worded.
  const key = `${effect.kind}:${effect.kind === "reply" ? effect.to : hash}`;
  return writeTask(effect, { key }, facts.policy, sendingOf(effect, facts, repo.wiring));
}

function sendingOf(write: Write, facts: IssueFacts, wiring: Wiring): Sending<IssueRecord> {
  const { number } = facts.snapshot.issue;
  const issues = abilityOf(wiring.forge, "issues");
  if (write.kind === "reply") return ["reply", "reply", () => post(write, facts, wiring)];
  if (write.kind === "edit-reply")
    return ["reply", "edit a reply", () => wiring.forge.comments.edit(write.id, write.body)];
  if (write.kind === "refusal")
    return [
      "reply",
      "answer a command",
      () => wiring.forge.comments.create({ kind: "issue", number }, write.body),
    ];
  if (write.kind === "close") return ["close", "close", () => issues.close(number, write.as)];
  if (write.kind === "reopen") return ["close", "reopen", () => issues.reopen(number)];
  return commonSending(write, { kind: "issue", number }, wiring.forge);
}

/** A failure becomes a setback, so that the issue leaves `processing`. The next look shows whether it landed. */
async function post({ to, body }: Write & { kind: "reply" }, facts: IssueFacts, wiring: Wiring) {
  try {
    await wiring.forge.comments.create({ kind: "issue", number: facts.snapshot.issue.number }, body);
    return { outcome: "done" as const };
  } catch (error) {
    return { outcome: "failed" as const, ...(await setbackFor(to, asOutage(error), facts, wiring)) };
  }
}
