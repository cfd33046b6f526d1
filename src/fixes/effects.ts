import type { Feedback } from "./proposed.ts";
import type { FixRecord, Job, Notice, Pending } from "./record.ts";

export type Step =
  /** `action` puts it in the log. */
  | { kind: "note"; update(record: FixRecord): FixRecord; action?: string }
  /** `left` is empty for the first patch. */
  | { kind: "attempt"; job: Job; left: Feedback[]; pull: number | undefined };

export type Write =
  | { kind: "push"; job: Job; pending: Pending; pull: number | undefined }
  | { kind: "open"; job: Job; title: string; body: string }
  | { kind: "describe"; pull: number; body: string }
  | { kind: "tell"; notice: Notice }
  | { kind: "remove-comment"; id: string };

export type Effect = (Step | Write) & { reason: string };

export type Plan = {
  /** `proposed`: the pull request is open, and Reeve has nothing to do on it for now. */
  state: "none" | "working" | "stalled" | "proposed" | "ended";
  reason: string;
  /** In the order in which they must happen. */
  effects: Effect[];
  /** Set when something becomes due with no change on the forge. */
  dueAt?: Date | undefined;
};

export function working(...effects: Effect[]): Plan {
  return { state: "working", reason: effects.at(-1)?.reason ?? "", effects };
}
