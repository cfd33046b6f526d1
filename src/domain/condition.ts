import type { Problem } from "./problem.ts";

/** Who has to act. Of several, the first goes first: nobody reads code that is about to change, or to fail. */
export const MOVES = ["author", "ci", "forge", "reeve", "nobody", "reviewers", "maintainer"] as const;
export type Move = (typeof MOVES)[number];

/** P0 is the most urgent. A P3 holds only a merge by Reeve, and none by hand. */
export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** The `kind` of a blocker in `reeve status`. */
export const KINDS = [
  "conflict",
  "check",
  "changes-requested",
  "ci-comment",
  "human-comment",
  "thread",
  "draft",
  "pending",
  "approvals",
  "unknown",
] as const;

type Need =
  // These keep the review from beginning.
  | "policy"
  | "diff"
  | "undraft"
  | "admission"
  | "quiet"
  // A routine bump's checks, which stand in for the review.
  | "checks"
  | "update"
  // A merge train that passes, with this head on it.
  | "train"
  // A run of CI on this head, which an update of the branch makes moot.
  | "run"
  // A person's approving review.
  | "review"
  | "resolve"
  | "reading"
  // The end of the work that a `/reeve fix` asked for.
  | "fix"
  // Someone has put it on hold on purpose, so the dashboard asks nobody to act.
  | "release";

/** How an unmet condition comes to pass. Only `move` is required. */
export type Remedy = {
  move: Move;
  /** What to do about it, in sentences. */
  cure?: string | undefined;
  /** A maintainer's `/reeve approve` lifts it. Every view then says so, after the cure. */
  isLiftedByApproval?: boolean;
  /** The comment that the cure asks a maintainer for, if that is not `/reeve approve`. */
  command?: `/reeve ${string}`;
  /** It waits for a check that has shown no sign of life, and may never. */
  isSilent?: boolean;
  /** The default is P2. */
  priority?: Priority;
  /** The default is `approvals` if an approval lifts it, and otherwise `pending`. */
  kind?: (typeof KINDS)[number];
  /** A login or a check's name. The default is the rule. */
  source?: string;
  /** What is wrong in detail. The default is the reason. */
  problems?: Problem[];
  /** Where its cause can be seen. */
  url?: string | undefined;
  /** The words that cause it, as plain text that a stranger may have written. */
  quote?: string | undefined;
  /** When it lapses by itself. */
  until?: string | undefined;
  /** What it waits for, where Reeve's own next step or a view depends on that. */
  needs?: Need;
  /** Whether its move comes before or after all the others, whoever makes it. */
  order?: "first" | "last" | undefined;
  /** The dashboard's heading, if it is a maintainer's move. The default is `decide`. */
  task?: "fault" | "decide" | "admit" | "merge" | "close";
  /** It is Reeve's verdict, which Reeve's comment sets out in full. */
  isVerdict?: boolean;
  /** It mostly follows from another unmet condition, which says more. */
  isImplied?: boolean | undefined;
  /**
   * `reeve status` sees it on the forge, and learns of the others from Reeve's comment. With `partly` it sees
   * that something is wrong with the `source`, and the comment says what lifts that.
   */
  isOnForge?: boolean | "partly" | undefined;
  /** The forge works it out a moment after a push or a check, and sends no event when it has. */
  lags?: "briefly" | "perhaps";
};

/** What a replay of an ended pull request has to know of a condition. */
export type Replaying = {
  /** What it is worked out from, if that may be lost. No forge keeps the state of the `moment`. */
  basis?: "moment" | "verdict" | "trust" | "checks" | "words";
  /** The name that it is counted under. The default is the rule. */
  countedAs?: string | undefined;
  /** Each of its parts is counted by itself. */
  countsParts?: boolean;
};

type Described = Replaying & {
  /** A name to show. Nothing may depend on it: a check or an account can be called anything. */
  rule: string;
  /** Plain text that may hold names chosen by strangers. */
  why: string;
};

/** A leaf that holds the merge. `wait` may come right by itself; `block` needs someone to act. */
export type Unmet = Described &
  Remedy &
  Required<Pick<Remedy, "priority" | "kind" | "source" | "problems">> & {
    state: "wait" | "block";
    parts?: undefined;
  };

/** One node of the tree of what holds a pull request. */
export type Condition =
  | Unmet
  | (Described & { state: "pass"; parts?: undefined })
  | (Described & { state: "pass" | "wait" | "block"; parts: Condition[] });

export const pass = (rule: string, why: string): Condition => ({ rule, state: "pass", why });

export function wait(rule: string, why: string, remedy: Remedy & Replaying): Unmet {
  const kind = remedy.isLiftedByApproval ? "approvals" : "pending";
  return {
    rule,
    state: "wait",
    why,
    priority: "P2",
    kind,
    source: rule,
    problems: [{ text: why }],
    ...remedy,
  };
}

export const block: typeof wait = (...given) => ({ ...wait(...given), state: "block" });

/** The remedy for what only a maintainer's `/reeve approve` lifts. */
export const BY_APPROVAL: Remedy = { move: "maintainer", isLiftedByApproval: true };

export function allOf(rule: string, whenMet: string, parts: Condition[]): Condition {
  const worst = parts.find((part) => part.state === "block") ?? parts.find((part) => part.state === "wait");
  return { rule, state: worst?.state ?? "pass", why: worst ? inWords(worst) : whenMet, parts };
}

/** The leaves that keep a condition from passing. */
export function unmet(condition: Condition): Unmet[] {
  if (condition.parts) return condition.parts.flatMap(unmet);
  return condition.state === "pass" ? [] : [condition];
}

/** The one that says whose move it is. */
export function nextOf(holds: Unmet[]): Unmet | undefined {
  const stage = ({ order }: Unmet) => ["first", undefined, "last"].indexOf(order);
  const place = ({ move }: Unmet) => MOVES.indexOf(move);
  return holds.toSorted((one, other) => stage(one) - stage(other) || place(one) - place(other))[0];
}

/** All that lifts it. Empty if it needs only time. */
export function cureOf({ cure = "", isLiftedByApproval }: Remedy): string {
  const approve = "comment `/reeve approve`.";
  if (!isLiftedByApproval || cure.endsWith(approve)) return cure;
  if (!cure) return `A maintainer can ${approve}`;
  // Only the wording goes by this: where the last sentence is already about a maintainer, it goes on.
  const isMaintainers = /maintainer can [^.]*\.$/.test(cure);
  return `${cure.replace(/\.$/, "")}, or ${isMaintainers ? "" : "a maintainer can "}${approve}`;
}

/** Its reason, and its cure if it has one. */
export function inWords(condition: Condition): string {
  return "move" in condition ? `${condition.why} ${cureOf(condition)}`.trim() : condition.why;
}

/** Not by `localeCompare`, whose first call loads a collator and costs a tenth of `reeve status`. */
export function mostUrgentFirst(one: { priority: Priority }, other: { priority: Priority }): number {
  return PRIORITIES.indexOf(one.priority) - PRIORITIES.indexOf(other.priority);
}
