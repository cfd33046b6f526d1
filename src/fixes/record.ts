import { z } from "zod";
import { Finding } from "../domain/finding-schema.ts";
import { ModelFailure, NO_USAGE, StoredUsage } from "../domain/review.ts";
import { Document, keyOf } from "../engine/documents.ts";
import { LogEntry } from "../engine/log.ts";
import type { Wiring } from "../engine/repo-context.ts";

/** One request for a fix: a comment, a label or a command line. */
const Order = z.object({
  id: z.string(),
  via: z.enum(["comment", "label", "command-line"]),
  by: z.object({ id: z.string(), login: z.string(), isBot: z.boolean() }),
  at: z.string(),
  hint: z.string().optional(),
});
export type Order = z.infer<typeof Order>;

const Edits = z.array(z.object({ path: z.string(), text: z.string().nullable() }));

const Patch = z.object({
  /** All of it, against the commit that the job started from. */
  edits: Edits,
  title: z.string(),
  summary: z.string(),
  /** No sandbox; a test failed without the fix and all pass with it; not a bug fix, and the tests pass. */
  proof: z.enum(["untested", "fails-then-passes", "passes"]),
  tests: z.array(z.string()),
});
export type Patch = z.infer<typeof Patch>;

const Job = z.object({
  order: Order,
  /** The issue or the pull request, as it stood when the fix was asked for. */
  issue: z.object({
    number: z.number(),
    title: z.string(),
    body: z.string(),
    comments: z.array(z.object({ by: z.string(), isMaintainer: z.boolean(), body: z.string() })),
  }),
  /** Set for work on a pull request's own branch: its open findings, and the files that it changes. `base` is its head. */
  onPull: z.object({ findings: z.array(Finding), paths: z.array(z.string()) }).optional(),
  branch: z.string(),
  base: z.object({ branch: z.string(), commit: z.string() }),
  /** Paid for, and not yet on the branch. `changes` lead to it from `parent`. */
  pending: Patch.extend({ parent: z.string(), changes: Edits }).optional(),
  pushed: Patch.extend({ commit: z.string(), at: z.string() }).optional(),
  /** Digests of the descriptions that Reeve has written. It replaces no other. */
  descriptions: z.array(z.string()),
  /** Set from before its pull request is opened until the issue has been told of that. */
  owesNews: z.boolean().optional(),
  revisions: z.number(),
  /** Keys of the objections that a revision has been made for. */
  addressed: z.array(z.string()),
  /** The id of the order whose hint came after the first patch, and so is owed a revision. */
  lateHint: z.string().optional(),
  dollars: z.number(),
  /** How often the agent has been started on the present round. */
  starts: z.number(),
  /** The lease of the run in which the agent is at work. */
  claim: z.object({ id: z.string(), until: z.string() }).optional(),
  /** The last failure of the agent, or of a write. */
  setback: z.object({ at: z.string(), attempts: z.number(), failure: ModelFailure }).optional(),
});
export type Job = z.infer<typeof Job>;
export type Pending = NonNullable<Job["pending"]>;

/** `on` is the number of the issue or the pull request, as `onKind` says. `text` is ready to post. */
const Notice = z.object({
  id: z.string(),
  on: z.number(),
  onKind: z.enum(["issue", "pull"]).optional(),
  text: z.string(),
});
export type Notice = z.infer<typeof Notice>;

/** 0.1.0 stored no kind. On its forges no pull request has an issue's number. */
export function addressOf({ on, onKind }: Notice, issue: number) {
  return { kind: onKind ?? (on === issue ? "issue" : "pull"), number: on };
}

export const FixRecord = z.object({
  format: z.literal(1),
  /** From the command line, and not yet taken up. */
  asked: Order.optional(),
  /** Ids of the orders that have been dealt with. */
  taken: z.array(z.string()),
  job: Job.optional(),
  /** The last job, if it ended with its pull request unmerged, and what would make it go on. */
  shelved: z.object({ job: Job, until: z.enum(["reopened", "asked"]) }).optional(),
  /** What is still to be said. */
  notice: Notice.optional(),
  /** How the last order ended. */
  ending: z.object({ why: z.string(), tried: z.array(z.string()), pull: z.number().optional() }).optional(),
  usage: StoredUsage,
  log: z.array(LogEntry),
  /** The day on which `reeve store prune` last dropped its detail. */
  prunedOn: z.string().optional(),
});
export type FixRecord = z.infer<typeof FixRecord>;

const recordsUnder =
  (name: string) =>
  ({ store, forge }: Wiring, number: number) =>
    new Document<FixRecord>(store, keyOf(forge, name, number), {
      schema: FixRecord,
      empty: { format: 1, taken: [], usage: NO_USAGE, log: [] },
    });

/** By the number of an issue. */
export const fixRecord = recordsUnder("fixes");
/** By the number of a pull request, which on some forges an issue can have too. */
export const pullFixRecord = recordsUnder("pull-fixes");

export const recordOfJob = (wiring: Wiring, { issue, onPull }: Job) =>
  (onPull ? pullFixRecord : fixRecord)(wiring, issue.number);

/** Changes the job, unless another run has meanwhile ended it. */
export function withJob({ order }: Job, change: (job: Job) => Partial<Job>) {
  return (record: FixRecord): FixRecord =>
    record.job?.order.id === order.id ? { ...record, job: { ...record.job, ...change(record.job) } } : record;
}

export function pushedAs(job: Job, commit: string, now: Date) {
  return withJob(job, ({ pending }) => {
    if (!pending) return {};
    const { parent: _parent, changes: _changes, ...patch } = pending;
    return { pending: undefined, setback: undefined, pushed: { ...patch, commit, at: now.toISOString() } };
  });
}
