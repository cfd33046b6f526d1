import type { CommonWrite } from "../engine/writes.ts";
import type { Message } from "./messages.ts";
import type { Owed } from "./next.ts";
import type { IssueRecord } from "./record.ts";

export type Step =
  | {
      kind: "note";
      fields: Partial<
        Pick<
          IssueRecord,
          | "conversation"
          | "replySeconds"
          | "closedFor"
          | "closedAt"
          | "takenBackBy"
          | "commentsWhenClosed"
          | "overview"
          | "readings"
        >
      >;
    }
  | { kind: "read"; message: Message }
  | { kind: "draft"; owed: Owed; basis: string };

export type Write =
  | CommonWrite
  | { kind: "reply"; to: string; body: string }
  | { kind: "edit-reply"; id: string; body: string }
  | { kind: "refusal"; id: string; body: string }
  | { kind: "close"; as: "completed" | "not-planned"; cause: string }
  | { kind: "reopen" };

export type Effect = (Step | Write) & { reason: string };

export const isWrite = (effect: Effect): effect is Effect & Write =>
  effect.kind !== "note" && effect.kind !== "read" && effect.kind !== "draft";
