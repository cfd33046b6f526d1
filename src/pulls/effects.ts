import type { CheckReport, InlineReview, Label, MergeMethod, MergeOutcome } from "../adapters/forge/port.ts";
import type { Statement } from "../comments/statements.ts";
import type { Thread } from "../domain/pull.ts";
import type { PullOutcome } from "../domain/trust.ts";
import { type CommonWrite, describeCommon, isCommonWrite } from "../engine/writes.ts";
import type { Ability } from "../policy/abilities.ts";
import { count, shortCommit } from "../text/words.ts";
import type { CommandEntry, Inspection, PullRecord } from "./record.ts";

/** Work whose result goes into the record. It is done in every mode. */
export type Step =
  | { kind: "note-commands"; commands: CommandEntry[]; fields: Pick<PullRecord, "seen" | "seenSince"> }
  | {
      kind: "note";
      fields: Partial<
        Pick<
          PullRecord,
          "labels" | "contested" | "withdrawn" | "decided" | "queued" | "overview" | "checkResults"
        >
      >;
    }
  | { kind: "inspect" }
  | { kind: "review"; inspection: Inspection }
  | { kind: "read-comments"; statements: Statement[] }
  | { kind: "ask"; command: CommandEntry }
  | { kind: "merge-result"; pending: NonNullable<PullRecord["pendingMerge"]>; result: MergeOutcome }
  | { kind: "outcome"; outcome: PullOutcome | undefined; key: string | undefined };

/** A write to the forge. It is sent only if its ability is on. */
export type Write =
  | { kind: "comment"; body: string; replaces: string | undefined }
  | { kind: "answer"; id: string; body: string }
  | { kind: "open-threads"; review: InlineReview; ids: string[] }
  | { kind: "settle"; id: string; thread: Thread; body: string }
  | CommonWrite
  | { kind: "check" | "group-check"; head: string; report: CheckReport }
  | { kind: "tier-label"; label: Label }
  | { kind: "approve"; head: string; body: string }
  | { kind: "dismiss"; id: string }
  | { kind: "merge"; head: string; baseCommit: string | undefined; method: MergeMethod; maxPerDay: number }
  | { kind: "update-branch"; head: string }
  | { kind: "dequeue" }
  | { kind: "close" };

export type Effect = (Step | Write) & { reason: string };

const ABILITIES: Record<Write["kind"], Ability> = {
  comment: "comment",
  answer: "comment",
  "open-threads": "comment",
  settle: "comment",
  "remove-comment": "comment",
  "add-labels": "label",
  "remove-label": "label",
  check: "check",
  approve: "approve",
  // Taking back an approval is part of keeping the verdict true, also after approving was switched off.
  dismiss: "check",
  merge: "merge",
  "update-branch": "merge",
  "group-check": "check",
  "tier-label": "tierLabel",
  // Like a withdrawn approval, this only takes back what Reeve let happen.
  dequeue: "check",
  close: "close",
};

export const isWrite = (effect: Effect): effect is Effect & Write => effect.kind in ABILITIES;

export const abilityFor = (write: Write): Ability => ABILITIES[write.kind];

export function describeWrite(write: Write): string {
  if (isCommonWrite(write)) return describeCommon(write);
  switch (write.kind) {
    case "comment":
      return write.replaces ? "update the comment" : "post the comment";
    case "answer":
      return "answer a command";
    case "open-threads":
      return `post ${count(write.review.comments.length, "line comment")}`;
    case "settle":
      return `resolve the thread on ${write.thread.path}`;
    case "check":
      return `set the check to ${write.report.state}`;
    case "group-check":
      return `set the merge group's check to ${write.report.state}`;
    case "tier-label":
      return `label ${write.label.name}`;
    case "update-branch":
      return "update the branch";
    case "dequeue":
      return "take it out of the merge queue";
    case "approve":
      return "submit an approving review";
    case "dismiss":
      return "withdraw the approving review";
    case "merge":
      return `merge ${shortCommit(write.head)} (${write.method})`;
    case "close":
      return "close";
  }
}
