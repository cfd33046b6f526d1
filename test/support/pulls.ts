import type { Comment } from "../../src/domain/comment.ts";
import type { Finding } from "../../src/domain/finding.ts";
import type { Check, PullRequest, PullSnapshot, Review } from "../../src/domain/pull.ts";
import { type ModelReview, NO_USAGE, type Opinion } from "../../src/domain/review.ts";
import type { Evidence } from "../../src/pulls/facts.ts";

export const account = (login: string) => ({ id: `id-${login}`, login, isBot: login.endsWith("[bot]") });

export const HEAD = "a".repeat(40);
export const REEVE = { self: account("reeve-bot"), appId: undefined };
const NOON = "2026-03-01T12:00:00Z";

export function aPull(overrides: Partial<PullRequest> = {}): PullRequest {
  return {
    number: 7,
    url: "https://forge.example/acme/widgets/pull/7",
    state: "open",
    draft: false,
    title: "Fix the width",
    body: "",
    author: account("writer"),
    head: HEAD,
    headBranch: "width",
    headRepository: "acme/widgets",
    base: "develop",
    baseCommit: "b".repeat(40),
    labels: [],
    createdAt: NOON,
    updatedAt: NOON,
    ...overrides,
  };
}

export function aCheck(overrides: Partial<Check> = {}): Check {
  return { name: "ci", state: "passed", kind: "status", detail: "success", summary: "", ...overrides };
}

export function aComment(body: string, by = "maintainer", overrides: Partial<Comment> = {}): Comment {
  return {
    id: "1",
    author: account(by),
    body,
    createdAt: NOON,
    editedAt: null,
    hidden: false,
    url: "",
    ...overrides,
  };
}

export function aReview(state: Review["state"], by = "maintainer", body = ""): Review {
  const { createdAt, ...written } = aComment(body, by);
  return { ...written, state, commit: HEAD, submittedAt: createdAt };
}

/** Green, mergeable and uncontested. */
export function aSnapshot(overrides: Partial<PullSnapshot> = {}): PullSnapshot {
  return {
    pull: aPull(),
    comments: [],
    reviews: [],
    threads: [],
    reviewDecision: "not-required",
    checks: [aCheck()],
    requiredChecks: [],
    conflicts: "none",
    protection: "satisfied",
    stacked: false,
    reopenedBy: [],
    ending: undefined,
    queue: { isEnabled: false },
    ...overrides,
  };
}

export function aFinding(overrides: Partial<Finding> = {}): Finding {
  return {
    id: "f1",
    path: "src/a.ts",
    line: 1,
    severity: "major",
    source: "model:quality",
    message: "Wrong.",
    ...overrides,
  };
}

/** Complete, and with nothing against the change. */
export function aModelReview(
  opinion: Partial<Opinion> = {},
  overrides: Partial<ModelReview> = {},
): ModelReview {
  return {
    model: "test/model",
    opinion: {
      summary: "",
      scope: "in-scope",
      scopeReason: "",
      malicious: false,
      tests: "adequate",
      findings: [],
      ...opinion,
    },
    unread: [],
    leftOut: [],
    panel: ["general"],
    dropped: [],
    fixed: [],
    stillOpen: [],
    read: [],
    failure: null,
    usage: NO_USAGE,
    ...overrides,
  };
}

/** Up to date, on a target with no history. */
export function anEvidence(overrides: Partial<Evidence> = {}): Evidence {
  return {
    earlierHeads: [],
    merged: [],
    target: [],
    retargetedAt: undefined,
    holdsTip: true,
    passedBeforeUpdate: [],
    mustYield: false,
    isOwnUpdate: false,
    isBehind: false,
    isOnlyProse: false,
    mergeBaseChecks: [],
    targetsOwnPull: undefined,
    ...overrides,
  };
}
