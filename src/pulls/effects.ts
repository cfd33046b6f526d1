import type { CheckReport, InlineReview, Label, MergeMethod, MergeOutcome } from "../adapters/forge/port.ts";
import type { Statement } from "../comments/statements.ts";
import type { Comment } from "../domain/comment.ts";
import type { Thread } from "../domain/pull.ts";
import type { Usage } from "../domain/review.ts";
import type { CommonWrite } from "../engine/writes.ts";
import type { Piece } from "../proof/pieces.ts";
import type { PullOutcome } from "../trust/history.ts";
import type { Choice } from "./apply/edits.ts";
import type { Question } from "./discussion/questions.ts";
import type { CommandEntry, Inspection, PullRecord, StoredProof } from "./record.ts";

/** Work whose result goes into the record. It is done in every mode. */
export type Step =
  | {
      kind: "note-commands";
      commands: CommandEntry[];
      fields: Pick<PullRecord, "seen" | "seenSince" | "listensSince">;
    }
  | {
      kind: "note";
      fields: Partial<
        Pick<
          PullRecord,
          | "labels"
          | "contested"
          | "withdrawn"
          | "decided"
          | "findings"
          | "posts"
          | "queued"
          | "overview"
          | "milestones"
          | "checkResults"
        >
      >;
    }
  | { kind: "inspect" }
  | { kind: "review"; inspection: Inspection }
  | { kind: "prove"; piece: Piece; stored: StoredProof; reviewUsage: Usage | undefined }
  | { kind: "read-comments"; statements: Statement[] }
  | { kind: "ask"; question: Question }
  | { kind: "merge-result"; pending: NonNullable<PullRecord["pendingMerge"]>; result: MergeOutcome }
  | { kind: "outcome"; outcome: PullOutcome | undefined; key: string | undefined };

/** `isNext`: nothing has been said there since the comment that it answers. */
type Reply = { id: string; to: Comment; thread: Thread | undefined; text: string; isNext: boolean };

/** A write to the forge. It is sent only if its ability is on. */
export type Write =
  | { kind: "comment"; body: string; replaces: string | undefined }
  | { kind: "answer"; id: string; body: string }
  /** `id` is that of the first of the commands, which gets the one reply. */
  | { kind: "apply"; id: string; head: string; commands: CommandEntry[]; choice: Choice }
  | ({ kind: "reply" } & Reply)
  | ({ kind: "refusal" } & Reply)
  | { kind: "remove-reply"; id: string }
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

const STEPS: Record<Step["kind"], true> = {
  "note-commands": true,
  note: true,
  inspect: true,
  review: true,
  prove: true,
  "read-comments": true,
  ask: true,
  "merge-result": true,
  outcome: true,
};

export const isWrite = (effect: Effect): effect is Effect & Write => !(effect.kind in STEPS);
