import type { Change } from "../domain/change.ts";
import { isRateLimit, messageOf } from "../domain/errors.ts";
import { isOwn } from "../domain/own.ts";
import type { PullRequest, PullSnapshot } from "../domain/pull.ts";
import { type Document, keyOf } from "../engine/documents.ts";
import { withLease } from "../engine/lease.ts";
import type { Note } from "../engine/loop.ts";
import { type Item, type Result, type Settled, type Task, Visit } from "../engine/loop.ts";
import { withReceipts } from "../engine/receipts.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { writeTask } from "../engine/writes.ts";
import { may } from "../policy/abilities.ts";
import { digest } from "../text/digest.ts";
import { withAttempt } from "./attempts.ts";
import { withCommands } from "./commands/history.ts";
import { COMMANDS } from "./commands/list.ts";
import { readComments } from "./comment-step.ts";
import { decide, type Plan } from "./decide.ts";
import { answerQuestion } from "./discussion/step.ts";
import { type Effect, isWrite, type Step, type Write } from "./effects.ts";
import { type EvidenceRead, readEvidence, withEvidence } from "./evidence.ts";
import type { PullFacts } from "./facts.ts";
import { withComment, withLineComments } from "./findings/posts.ts";
import type { Tools } from "./inspect-step.ts";
import { inspect } from "./inspect-step.ts";
import { withLessonTasks } from "./lessons.ts";
import { afterMerge, releasedLocks } from "./merge.ts";
import { observe, readStoredFacts, type StoredFacts } from "./observe.ts";
import { recordOutcome } from "./outcome.ts";
import { prove } from "./proof-step.ts";
import type { CommandEntry, MergeLock } from "./record.ts";
import { isSameSubject, type PullRecord, pullRecord, type Subject, subjectOf } from "./record.ts";
import { review } from "./review-step.ts";
import { sendingOf } from "./send.ts";
import { isStoreLost } from "./store-loss.ts";

export type PullPlan = Plan & {
  pull: PullRequest;
  /** Reeve answers for it in a merge queue. */
  isQueued: boolean;
  /** The pull request that is updated next, because this one has made way. */
  nextInLine?: number | undefined;
  /** It has boarded, left or landed. */
  wakesTrain?: boolean;
};

export async function settlePull(repo: RepoContext, number: number): Promise<Settled<PullPlan>> {
  const item = new PullItem(repo, number);
  const settled = await new Visit(repo, item).settle();
  if (item.evidenceFault) throw item.evidenceFault;
  return settled;
}

/** Binds a pull request's effects to the forge, the model and the store, for the length of one visit. */
class PullItem implements Item<PullRecord, PullSnapshot, PullPlan> {
  readonly document: Document<PullRecord>;
  readonly #repo: RepoContext;
  readonly #number: number;
  #releasedLocks: MergeLock[] = [];
  /** Kept from round to round, and read again after a wait for the model and for the last look. */
  #stored: StoredFacts | undefined;
  #fetched: { subject: Subject; baseCommit: string; change: Change } | undefined;
  #unreadable: { subject: Subject; why: string } | undefined;
  #evidence: { key: string; read: EvidenceRead } | undefined;
  #hasJustWritten = false;
  #asked = 0;

  constructor(repo: RepoContext, number: number) {
    this.document = pullRecord(repo.wiring, number);
    this.#repo = repo;
    this.#number = number;
  }

  get evidenceFault(): Error | undefined {
    return this.#evidence?.read.fault;
  }

  async snapshot(isLast?: boolean): Promise<PullSnapshot> {
    // Reeve's own comment or label changes nothing about CI. The last look before a merge follows no write.
    if (!this.#hasJustWritten) this.#evidence = undefined;
    this.#hasJustWritten = false;
    if (isLast) {
      this.#stored = undefined;
      this.#releasedLocks = await releasedLocks(this.#repo.wiring);
    }
    return this.#repo.wiring.forge.pulls.snapshot(this.#number);
  }

  async plan(snapshot: PullSnapshot, record: PullRecord) {
    const isUnreadable = isSameSubject(this.#unreadable?.subject, subjectOf(snapshot.pull));
    this.#stored ??= {
      ...(await readStoredFacts(this.#repo, snapshot.pull)),
      isStoreLost: await isStoreLost(this.#repo),
    };
    const observed = {
      ...(await observe(this.#repo, snapshot, record, this.#stored)),
      askedInVisit: this.#asked,
      unreadable: isUnreadable ? this.#unreadable?.why : undefined,
    };
    // Once the target has moved the rules read it again first, and then it is looked at anew.
    const isInspected = isUnreadable || record.inspection?.baseCommit === snapshot.pull.baseCommit;
    const facts = await withEvidence(this.#repo, observed, isInspected ? this.#readEvidence : undefined);
    const plan = decide(facts);
    const own = plan.effects.map((effect) =>
      isWrite(effect) ? this.#write(effect, facts) : this.#step(effect, facts),
    );
    const tasks = await withLessonTasks(own, this.#repo, snapshot, record);
    const isQueued = record.queued !== undefined && snapshot.pull.state === "open";
    return { plan: { ...plan, pull: snapshot.pull, isQueued }, tasks };
  }

  readonly #readEvidence = async (repo: RepoContext, facts: PullFacts): Promise<EvidenceRead> => {
    const key = digest([subjectOf(facts.pull), facts.pull.baseCommit]);
    if (this.#evidence?.key !== key) this.#evidence = { key, read: await readEvidence(repo, facts) };
    return this.#evidence.read;
  };

  #write(effect: Effect & Write, facts: PullFacts): Task<PullRecord> {
    const { pull, setup } = facts;
    const { kind } = effect;
    const key = `${kind}:${digest([effect, subjectOf(pull)]).slice(0, 16)}`;
    const sending = sendingOf(effect, facts, this.#repo, this.#releasedLocks);
    const task = writeTask(effect, { key, commit: pull.head }, setup.policy, sending);
    return {
      ...task,
      ...((kind === "check" || kind === "merge" || kind === "close") && {
        remember: (record, entry) => ({ ...record, attempts: withAttempt(record.attempts, kind, entry) }),
      }),
      ...(effect.kind === "comment" && {
        remember: (record, { outcome }) => ({
          ...record,
          posts: withComment(record.posts, { body: effect.body, commit: pull.head, outcome }),
        }),
      }),
      ...(effect.kind === "open-threads" && {
        remember: (record, { outcome }) => ({
          ...record,
          posts: withLineComments(record.posts, effect.review, outcome),
        }),
      }),
      ...(effect.kind === "react" && { remember: (record) => withReceipts(record, effect.receipts) }),
      ...((kind === "open-threads" || kind === "settle") && { weight: "optional" }),
      run: (confirm) => {
        this.#hasJustWritten = sending[0] !== "merge";
        return task.run(confirm);
      },
    };
  }

  #step(step: Effect & Step, facts: PullFacts): Task<PullRecord> {
    const { wiring } = this.#repo;
    const asksModel = ["review", "prove", "read-comments", "ask"].includes(step.kind);
    // A reopening changes trust, and a command can acknowledge a lost store.
    const changesStored =
      (step.kind === "outcome" && facts.pull.state === "open") ||
      (step.kind === "note-commands" && step.commands.length > 0);
    const run = async () => {
      if (step.kind === "ask") this.#asked++;
      if (asksModel || changesStored) this.#stored = undefined;
      const { notes, ...result } = await takeStep(step, facts, {
        ...wiring,
        change: () => this.#change(facts.pull),
      }).catch((error: unknown) => this.#giveUp(step, facts.pull, error));
      return { ...result, notes: notes.map((note) => ({ ...note, commit: facts.pull.head })) };
    };
    const overview = step.kind === "note" ? step.fields.overview : undefined;
    // A run that had been here would have left a comment.
    const isNew =
      may(facts.setup.policy, "comment") &&
      !facts.snapshot.comments.some((one) => isOwn(one, facts.identity));
    return {
      kind: "step",
      // A merge's result is read after the snapshot, which may not show it yet.
      isSlow: asksModel || step.kind === "inspect" || step.kind === "merge-result",
      ...(asksModel && { pays: isNew ? "first" : "again" }),
      overview,
      // Another pull request with this head waits, or it would pay for a second opinion on what is being objected to.
      run:
        step.kind === "review"
          ? () => withLease(wiring, keyOf(wiring.forge, "reviews", facts.pull.head), run, { isDeleted: true })
          : run,
    };
  }

  /** The visit goes on without the change: the check must say so, and `/reeve approve` must still work. */
  async #giveUp(step: Step, pull: PullRequest, error: unknown): Promise<Result<PullRecord>> {
    if (isRateLimit(error) || step.kind === "outcome") throw error;
    const subject = subjectOf(pull);
    const why = await this.#repo.wiring.mask(messageOf(error));
    this.#unreadable = { subject, why };
    return {
      update: (record) => ({ ...record, attempts: { ...record.attempts, hasReadFailed: true } }),
      notes: [{ key: `read:${digest(subject)}`, action: "read the change", reason: why, outcome: "failed" }],
    };
  }

  async #change(pull: PullRequest): Promise<Change> {
    const [subject, { baseCommit }] = [subjectOf(pull), pull];
    // A target branch that has moved can make another change of the same head.
    if (this.#fetched?.baseCommit !== baseCommit || !isSameSubject(this.#fetched.subject, subject)) {
      this.#fetched = { subject, baseCommit, change: await this.#repo.wiring.forge.pulls.change(pull) };
    }
    return this.#fetched.change;
  }
}

export async function takeStep(
  step: Effect & Step,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  switch (step.kind) {
    case "note-commands":
      for (const { name, refusal } of step.commands)
        if (!refusal) await COMMANDS.get(name)?.onAccepted?.(tools);
      return {
        update: (record) => ({ ...withCommands(record, step.commands), ...step.fields }),
        notes: step.commands.map(commandNote),
      };
    case "note":
      return { update: (record) => ({ ...record, ...step.fields }), notes: [] };
    case "inspect":
      return inspect(facts, tools);
    case "review":
      return review(step.inspection, facts, tools);
    case "prove":
      return prove(step, facts, tools);
    case "read-comments":
      return readComments(step.statements, facts, tools);
    case "outcome": {
      const { update, notes } = await recordOutcome(step, facts, tools);
      return {
        update: (record) => ({ ...update(record), reopenings: facts.snapshot.reopenedBy.length }),
        notes,
      };
    }
    case "merge-result": {
      const { update = (record) => record, ...ending } = await afterMerge(step.result, step.pending, tools);
      const {
        key = "merge:",
        action = "merge",
        reason = step.reason,
      } = facts.record.attempts.lastMerge ?? {};
      const note = { key, commit: facts.pull.head, action, reason, ...ending };
      return {
        update: (record) => ({
          ...update(record),
          attempts: withAttempt(record.attempts, "merge", note),
          pendingMerge: undefined,
        }),
        notes: [note],
        ...(ending.outcome === "done" && { completes: "merge" }),
      };
    }
    case "ask":
      return answerQuestion(step.question, facts, tools);
  }
}

function commandNote({ id, name, argument, by, refusal }: CommandEntry): Note {
  return {
    key: `command:${id}`,
    action: `/reeve ${name === "dismiss" && argument ? `dismiss ${argument}` : name} from ${by}`,
    reason: refusal ? `Not taken: ${refusal}.` : "They have the right to give it.",
    outcome: refusal ? "refused" : "done",
  };
}
