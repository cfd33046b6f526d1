/** One thing to fix, as plain text that a stranger may have written. */
export type Problem = { text: string; path?: string; line?: number };

export type Priority = "P0" | "P1" | "P2" | "P3";

/** Something that stands between a pull request and its merge. */
export type Blocker = {
  priority: Exclude<Priority, "P3">;
  kind:
    | "conflict"
    | "check"
    | "changes-requested"
    | "ci-comment"
    | "human-comment"
    | "thread"
    | "draft"
    | "pending"
    | "approvals"
    | "unknown";
  /** A login or a check's name. */
  source: string;
  problems: Problem[];
  /** What lifts it, as one sentence. */
  cure: string;
  url?: string;
};
