import { z } from "zod";
import { ModelReading } from "../comments/model/readings.ts";
import { CATEGORIES } from "../domain/change.ts";
import { Finding } from "../domain/finding-schema.ts";
import { Proof, Reproduction } from "../domain/proof.ts";
import type { PullRequest } from "../domain/pull.ts";
import { DroppedFinding, ModelFailure, ModelReview, NO_USAGE, StoredUsage } from "../domain/review.ts";
import { DECISIONS } from "../domain/verdict.ts";
import { HOUR, MINUTE } from "../engine/backoff.ts";
import { Document, expendable, keyOf } from "../engine/documents.ts";
import { LogEntry } from "../engine/log.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { digest } from "../text/digest.ts";
import { Attempts, attemptsInOldLog, NO_ATTEMPTS } from "./attempts.ts";
import { Discussion } from "./discussion/record.ts";
import { FindingCount } from "./findings/count.ts";
import { Posts } from "./findings/posts.ts";
import { FindingHistory } from "./findings/record.ts";
import { Milestones } from "./milestones-schema.ts";
import { PullOverview } from "./overview-schema.ts";

/** What a verdict or a command is about. A push, a retarget or an edited description makes a new one. */
const Subject = z.object({ head: z.string(), base: z.string(), description: z.string() });
export type Subject = z.infer<typeof Subject>;

export function subjectOf({ head, base, title, body }: PullRequest): Subject {
  return { head, base, description: digest([title, body]) };
}

export function isSameSubject(one: Subject | undefined, other: Subject): boolean {
  return one?.head === other.head && one.base === other.base && one.description === other.description;
}

const Findings = z.array(Finding);

/** What plain code made of the change. It binds a subject to a patch, and so to that patch's reviews. */
const Inspection = z.object({
  subject: Subject,
  setupId: z.string(),
  /** The tip of the target branch. If that is rewritten, the same head makes another change. */
  baseCommit: z.string(),
  patch: z.string(),
  code: z.string(),
  category: z.enum(CATEGORIES),
  labels: z.array(z.object({ name: z.string(), color: z.string(), description: z.string() })),
  findings: Findings,
  measures: z.object({
    lines: z.number(),
    files: z.number(),
    realLines: z.number(),
    /** Some of the changed paths that match `merge.sensitivePaths`; empty only if none does. */
    sensitivePaths: z.array(z.string()),
    /** Changed paths by their code owners, any one of whom can approve them, unless `approvals` asks for more. */
    owned: z.array(
      z.object({ owners: z.array(z.string()), paths: z.array(z.string()), approvals: z.int().optional() }),
    ),
    /** Whether its paths and size match each of `merge.rules`. Null: it could not be read well enough to say. */
    rules: z
      .array(z.object({ name: z.string(), when: z.boolean().nullable(), unless: z.boolean().nullable() }))
      .optional(),
  }),
  isOnlyProse: z.boolean().optional(),
  /** The earlier heads that Reeve made this one from, with the same patch. Their approvals hold for it. */
  updatedFrom: z.array(z.string()).optional(),
  /** What it bumps, if it is a dependency bot's and nothing but a routine bump. */
  routineBump: z.string().optional(),
  /** The files that open findings were about, and that are no part of this change. */
  absentPaths: z.array(z.string()).optional(),
  /** What became of the rules' findings when the code last changed. */
  progress: z.object({ fixed: Findings, stillOpen: z.array(z.string()) }),
});
export type Inspection = z.infer<typeof Inspection>;
export type Measures = Inspection["measures"];

export const ReviewEntry = z.object({
  patch: z.string(),
  code: z.string(),
  /** The `reviewSettingsHash`. This field and `means` keep the names that they were first stored under. */
  terms: z.string(),
  category: z.enum(CATEGORIES),
  at: z.string(),
  attempts: z.number(),
  /** The `modelSettingsHash`. */
  means: z.string(),
  /** The newest `/reeve review` that it answers. */
  request: z.string().nullable(),
  /** The forge showed an objection to this commit that the store had no record of. */
  isContested: z.boolean(),
  review: ModelReview,
});
export type ReviewEntry = z.infer<typeof ReviewEntry>;

const StoredProof = z.object({
  /** The inspection's. */
  code: z.string(),
  /** The newest `/reeve review` that it answers. */
  request: z.string().optional(),
  /** What was reproduced before the code last changed. */
  earlier: z.array(Reproduction),
  shown: Proof,
});
export type StoredProof = z.infer<typeof StoredProof>;

const CommandEntry = z.object({
  /** The comment's id. */
  id: z.string(),
  name: z.string(),
  argument: z.string(),
  /** Those that it dismisses. */
  findings: Findings,
  isByAuthor: z.boolean(),
  by: z.string(),
  accountId: z.string(),
  at: z.string(),
  subject: Subject,
  /** The tip of the target branch when Reeve first saw the command. */
  baseCommit: z.string().optional(),
  /** Null when it was accepted. */
  refusal: z.string().nullable(),
  /** Its writer is to get a reaction, and the reason for a refusal. */
  awaitsReceipt: z.literal(true).optional(),
});
export type CommandEntry = z.infer<typeof CommandEntry>;

/** A write that the forge turned down, kept so that it is explained once and retried slowly. */
const Refusal = z.object({ subject: Subject, reason: z.string(), at: z.string(), attempts: z.number() });

/** What the model has read of a pull request's comments. */
const CommentRecord = z.object({
  /** By the key of each text. A text that has none here is unread, and holds the merge. */
  readings: z.record(z.string(), ModelReading),
  lastFailure: z
    .object({
      failure: ModelFailure,
      at: z.string(),
      attempts: z.number(),
      /** A hash of the model and the budget. */
      settings: z.string(),
      /** A hash of the texts that stayed unread. */
      texts: z.string(),
      /** The newest `/reeve review` at the time. */
      request: z.string().optional(),
    })
    .optional(),
});

const Decided = z.object({
  subject: Subject,
  decision: z.enum(DECISIONS),
  reason: z.string(),
  findings: Findings,
  dropped: z.array(DroppedFinding),
});

/** Gives a branch to one merge. It counts towards the daily cap unless the forge said no, so a crash cannot pass that. */
export const MergeLock = z.object({
  id: z.string().optional(),
  branch: z.string(),
  number: z.number(),
  at: z.number(),
  isOver: z.boolean(),
  isPending: z.literal(true).optional(),
});
export type MergeLock = z.infer<typeof MergeLock>;

/** Longer than a merge call can take, and short enough that a crash holds the branch only briefly. */
const LOCK_LASTS = 3 * MINUTE;
/** GitHub says that a merge in the background can take a few minutes. */
const PENDING_LOCK_LASTS = HOUR;

export const hasLapsed = ({ at, isPending }: MergeLock, now: Date) =>
  at + (isPending ? PENDING_LOCK_LASTS : LOCK_LASTS) <= now.getTime();

/** The bound on `withdrawn`, `settled` and the past part of `posted`. None of them holds a merge. */
export const KEPT_IDS = 500;

const StoredPull = z.object({
  format: z.literal(1),
  /** What stood at the last look, when every command written until then had been dealt with. */
  seen: Subject.optional(),
  seenSince: z.string().optional(),
  inspection: Inspection.optional(),
  reviews: z.array(ReviewEntry),
  proof: StoredProof.optional(),
  /** The last decision that was not provisional. It outlasts the pull request, and later policies. */
  decided: Decided.optional(),
  findings: FindingHistory.optional(),
  posts: expendable(Posts),
  /** A commit whose check withheld approval when the record held no reason for that. */
  contested: z.string().optional(),
  commands: z.array(CommandEntry),
  /** When the newest of the commands that did not fit was written, in milliseconds. */
  commandsDroppedUntil: z.number().optional(),
  /** Ids of the newest commands that have had their reaction. */
  reacted: z.array(z.string()).optional(),
  comments: CommentRecord.optional(),
  /** The labels that Reeve has put on. It removes no others, and puts none back that a person took off. */
  labels: z.array(z.string()),
  refusals: z.object({
    merge: Refusal.optional(),
    approve: Refusal.optional(),
    dismiss: Refusal.optional(),
    update: Refusal.optional(),
    settle: Refusal.optional(),
  }),
  /** Reeve's approving reviews that it dismissed itself, as opposed to those that a maintainer dismissed. */
  withdrawn: z.array(z.string()),
  /** Ids of the findings that have had their line comment, or were refused one. */
  posted: z.array(z.string()),
  /** Ids of the threads that Reeve has settled. */
  settled: z.array(z.string()),
  /** To commands, by their id. A text waits here until it is posted. */
  answers: z.array(z.object({ to: z.string(), text: z.string().optional(), isPosted: z.boolean() })),
  /** Nothing that was said to Reeve before this is answered. */
  listensSince: z.string().optional(),
  discussion: Discussion.optional(),
  /** The last pass or failure of each check, on any of its heads. */
  checkResults: z
    .array(
      z.object({
        name: z.string(),
        hasPassed: z.boolean(),
        at: z.string().optional(),
        head: z.string().optional(),
        workflow: z
          .object({ path: z.string().optional(), name: z.string().optional(), event: z.string() })
          .optional(),
      }),
    )
    .optional(),
  /** The head that Reeve last set out to update, and the commit of the target that it would merge in. */
  update: z.object({ head: z.string(), onto: z.string() }).optional(),
  /** The keys of the last commits that Reeve made on its branch, or set out to make. No later push clears them. */
  ownCommits: z.array(z.string()).optional(),
  /** The id of the last `/reeve fix` on which the work has ended. */
  fixEnded: z.string().optional(),
  /** What stood when it entered the merge queue with a true gate. */
  queued: Subject.optional(),
  /** A merge that the forge has taken on, and had not finished when Reeve last asked. */
  pendingMerge: z.object({ id: z.string(), subject: Subject, turn: MergeLock }).optional(),
  /** Of the outcome that the trust ledger holds for it. */
  outcome: z.string().optional(),
  /** How often it had been reopened when the ledger was last brought in step. */
  reopenings: z.number().optional(),
  overview: expendable(PullOverview),
  milestones: Milestones.optional(),
  /** The day on which `reeve store prune` last dropped its detail. */
  prunedOn: z.string().optional(),
  /** Stands in for the reviews and the findings of one that had merged when it was pruned. */
  totals: z
    .object({
      findings: z.array(FindingCount),
      lacksFindings: z.literal(true).optional(),
      reviewedAt: z.string().optional(),
    })
    .optional(),
  usage: StoredUsage,
  attempts: Attempts.optional(),
  /** Only ever shown: it is short, and anyone's comments can push out the rest. */
  log: z.array(LogEntry),
});

export const PullRecord = StoredPull.transform((record) => ({
  ...record,
  attempts: record.attempts ?? attemptsInOldLog(record.log),
}));
export type PullRecord = z.infer<typeof PullRecord>;

export const EMPTY_RECORD: PullRecord = {
  format: 1,
  reviews: [],
  commands: [],
  labels: [],
  refusals: {},
  withdrawn: [],
  posted: [],
  settled: [],
  answers: [],
  usage: NO_USAGE,
  attempts: NO_ATTEMPTS,
  log: [],
};

export const PULLS = "pulls";
/** The name of the stored set of those that were seen open, until their ending is counted. */
export const OPEN_PULLS = "open-pulls";
/** The name of the stored set of those that Reeve answers for in a merge queue. */
export const QUEUED_PULLS = "queued-pulls";

export function pullRecord({ store, forge }: Wiring, number: number): Document<PullRecord> {
  return new Document(store, keyOf(forge, PULLS, number), { schema: PullRecord, empty: EMPTY_RECORD });
}
