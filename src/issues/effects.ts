import type { CommonWrite } from "../engine/writes.ts";
import type { IssueRecord } from "./record.ts";

export type Step =
  | {
      kind: "note";
      fields: Partial<
        Pick<
          IssueRecord,
          "conversation" | "replySeconds" | "closedFor" | "takenBackBy" | "commentsWhenClosed" | "overview"
        >
      >;
    }
  | { kind: "draft"; task: "triage" | "reply"; to: string; basis: string };

export type Write =
  | CommonWrite
  | { kind: "reply"; to: string; body: string }
  | { kind: "close"; as: "completed" | "not-planned"; cause: string }
  | { kind: "reopen" };

export type Effect = (Step | Write) & { reason: string };

export const isWrite = (effect: Effect): effect is Effect & Write =>
  effect.kind !== "note" && effect.kind !== "draft";
