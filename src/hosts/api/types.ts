// The package's public types. They are spelt out, so that no change inside Reeve can alter them unnoticed.

export type ReviewOptions = {
  /** What the change goes by. Default: the subject of a mail from `git format-patch`, or none. */
  title?: string;
  description?: string;
  /** The text of a `reeve.yml`. Default: the default policy. */
  policy?: string;
  /** The text of a `SCOPE.md`. Without it, nothing is out of scope. */
  scope?: string;
  /** The variables that choose a model, such as `process.env`. Without them only the rules run, which never approve. */
  env?: Record<string, string | undefined>;
};

/** What `reeve review --json` prints. Fields that are not named here may change. */
export type Review = {
  decision: "approve" | "request-changes" | "close" | "needs-human";
  reason: string;
  category: "bugfix" | "feature" | "aesthetic" | "security" | "docs" | "dependency" | "other";
  /** Every changed file was read by the model, or left out by the policy. */
  complete: boolean;
  findings: {
    id: string;
    /** Empty when it is about the change as a whole. */
    path: string;
    line: number;
    /** Set when it is about removed code: its lines in the old file, and that file's path if it was another. */
    removed?: { line: number; endLine: number; path?: string | undefined } | undefined;
    severity: "blocker" | "major" | "minor" | "nit";
    /** Such as `rule:secret` or `model:security`. */
    source: string;
    /** Plain text that may quote a stranger. Escape it wherever you show it. */
    message: string;
  }[];
  /** Why the model gave no usable answer. Nothing is approved then. */
  failure: { message: string } | null;
};

export type ReadinessOptions = {
  /** The text of a `reeve.yml`, for its `readiness` section. */
  policy?: string;
  /** Count each bot's newest comment, not only the newest of all. */
  perBot?: boolean;
};

/** What `reeve status --json` prints. Fields that are not named here may change. */
export type Readiness = {
  /** P0 is the most urgent. */
  priority: "P0" | "P1" | "P2" | "P3";
  /** Nothing that the input shows blocks it. See `notKnown` before acting on that. */
  ready: boolean;
  /** Worst first. */
  blockers: {
    priority: "P0" | "P1" | "P2";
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
    /** Plain text that strangers may have written. */
    issues: string[];
    cure: string;
  }[];
  /** What the input does not say, and so could not count. */
  notKnown: string[];
};

/** How one of a contributor's pull requests ended. */
export type Outcome = {
  /** The pull request's number. Each may appear once. */
  number: number;
  /** A Date, or an ISO 8601 time with its zone. */
  at: Date | string;
  /**
   * `rejected`: closed as spam, malicious or out of scope. `declined`: closed with objections standing.
   * `dropped`: closed for any other reason. `reverted`: merged, and undone later.
   */
  result: "merged" | "rejected" | "declined" | "dropped" | "reverted";
  /** Lines changed. */
  lines: number;
  /** Default: `other`. */
  category?: Review["category"];
};

export type TrustOptions = {
  /** Scores fade toward 50 with time. Default: the present. */
  now?: Date;
};

export type Trust = {
  /** From 0 to 100. A newcomer has 50. */
  score: number;
  tier: "veteran" | "established" | "neutral" | "probation" | "untrusted";
};
