// The world as the forge's port shows it.
import type { Change } from "../../../src/domain/change.ts";
import type { IssueSnapshot, Issue as ShownIssue } from "../../../src/domain/issue.ts";
import type { PullRequest, PullSnapshot } from "../../../src/domain/pull.ts";
import type { Issue, Item, Pull } from "./items.ts";
import type { World } from "./world.ts";

const DETAILS = { passed: "success", failed: "failure", pending: "in_progress" };

function shown({ number, title, words, author, labels, createdAt, updatedAt }: Item) {
  const url = `https://forge.example/acme/widgets/${number}`;
  return { number, url, title, body: `It is about ${words}.`, author, labels, createdAt, updatedAt };
}

export function listedPull(world: World, pull: Pull): PullRequest {
  const { state, draft, base } = pull;
  const source = { head: pull.head.id, headBranch: `topic-${pull.number}`, headRepository: "fork/widgets" };
  return { ...shown(pull), ...source, state, draft, base, baseCommit: world.tips[base] };
}

/** No protection is set up, so the forge would merge whatever it is asked to. */
export function pullSnapshot(world: World, pull: Pull): PullSnapshot {
  const { comments, reviews, threads, reopenedBy, ending, head } = pull;
  const ci = {
    name: "ci",
    state: head.ci,
    kind: "run" as const,
    detail: DETAILS[head.ci],
    summary: "",
    appId: "15",
    startedAt: head.pushedAt,
    updatedAt: head.pushedAt,
  };
  return {
    pull: listedPull(world, pull),
    comments,
    reviews,
    threads,
    reviewDecision: "not-required",
    checks: head.verdict ? [ci, head.verdict] : [ci],
    requiredChecks: [],
    conflicts: pull.hasConflicts ? "some" : "none",
    protection: "satisfied",
    stacked: false,
    reopenedBy,
    ending,
    queue: { isEnabled: false },
  };
}

export function diffOf({ head: { code } }: Pull): Change["diff"] {
  const lines = code.lines.map((text, index) => ({ kind: "added" as const, text, newLine: index + 1 }));
  const hunks = [{ oldStart: 0, newStart: 1, heading: "", lines }];
  return { files: [{ path: code.path, status: "added", kind: "text", newMode: "100644", hunks }] };
}

export function listedIssue(issue: Issue): ShownIssue {
  const listed = shown(issue);
  const body = issue.isSpam ? `${listed.body} Cheap watches for sale.` : listed.body;
  return { ...listed, body, state: issue.state, locked: false, commentCount: issue.comments.length };
}

export function issueSnapshot(issue: Issue): IssueSnapshot {
  const { comments, reopenedBy, ending } = issue;
  return { issue: listedIssue(issue), comments, reopenedBy, closedBy: ending?.by };
}
