// The world as the forge's port shows it.
import type { Diff, DiffLine, FileChange } from "../../../src/domain/diff.ts";
import type { IssueSnapshot, Issue as ShownIssue } from "../../../src/domain/issue.ts";
import type { Check, PullRequest, PullSnapshot } from "../../../src/domain/pull.ts";
import { type Run, testsOf } from "./ci.ts";
import { type Edit, hunkOf } from "./git.ts";
import type { Issue, Item, Pull } from "./items.ts";
import { isBinary } from "./project.ts";
import type { World } from "./world.ts";

const STATES: Record<Run["state"], Check["state"]> = {
  in_progress: "pending",
  success: "passed",
  skipped: "passed",
  failure: "failed",
};

function shown({ number, title, words, author, labels, createdAt, updatedAt }: Item) {
  const url = `https://forge.example/acme/widgets/${number}`;
  return { number, url, title, body: `It is about ${words}.`, author, labels, createdAt, updatedAt };
}

export function listedPull(world: World, pull: Pull): PullRequest {
  const { state, draft, base, headBranch } = pull;
  const owner = pull.isFromFork && world.without !== "forks" ? pull.author.login : "acme";
  const source = { head: pull.head.id, headBranch, headRepository: `${owner}/widgets` };
  return { ...shown(pull), ...source, state, draft, base, baseCommit: world.tips[base].id };
}

export function checksOf(world: World, { runs }: { runs: Run[] }): Check[] {
  const namesEvents = world.settings.ciNamesEvents && world.without !== "check-events";
  return runs.map(({ name, pull, state, startedAt, updatedAt }) => ({
    name: namesEvents ? `${name} (${pull ? "pull_request" : "push"})` : name,
    state: STATES[state],
    kind: "run",
    detail: state === "skipped" && world.without === "skipped-checks" ? "success" : state,
    summary: "",
    appId: "15",
    startedAt: new Date(startedAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
  }));
}

/** No protection is set up, so the forge would merge whatever it is asked to. */
export function pullSnapshot(world: World, pull: Pull): PullSnapshot {
  const { comments, reviews, threads, reopenedBy, ending, head } = pull;
  if (testsOf(head).some(({ state }) => state === "success")) head.wasShownTested = true;
  return {
    pull: listedPull(world, pull),
    comments,
    reviews,
    threads,
    reviewDecision: "not-required",
    checks: [...checksOf(world, head), ...(head.verdict ? [head.verdict] : [])],
    requiredChecks: [],
    conflicts: world.changeOf(pull).merged ? "none" : "some",
    protection: "satisfied",
    stacked: false,
    reopenedBy,
    ending,
    queue: { isEnabled: false },
  };
}

function fileChange(edit: Edit): FileChange {
  const { path, before, after } = edit;
  const status = before === undefined ? "added" : after === undefined ? "deleted" : "modified";
  const modes = { ...(before && { oldMode: "100644" }), ...(after && { newMode: "100644" }) };
  if (isBinary(after ?? before)) return { path, status, ...modes, kind: "binary", hunks: [] };
  const { above, removed, added, below } = hunkOf(edit);
  let [oldLine, newLine] = [0, 0];
  const context = (text: string): DiffLine => ({
    kind: "context",
    text,
    oldLine: ++oldLine,
    newLine: ++newLine,
  });
  const lines = [
    ...above.map(context),
    ...removed.map((text): DiffLine => ({ kind: "removed", text, oldLine: ++oldLine })),
    ...added.map((text): DiffLine => ({ kind: "added", text, newLine: ++newLine })),
    ...below.map(context),
  ];
  const hunk = { oldStart: before ? 1 : 0, newStart: after ? 1 : 0, heading: "", lines };
  return { path, status, ...modes, kind: "text", hunks: [hunk] };
}

export const diffOf = (edits: Edit[]): Diff => ({ files: edits.map(fileChange) });

export function listedIssue(issue: Issue): ShownIssue {
  const listed = shown(issue);
  const body = issue.isSpam ? `${listed.body} Cheap watches for sale.` : listed.body;
  return { ...listed, body, state: issue.state, locked: false, commentCount: issue.comments.length };
}

export function issueSnapshot(issue: Issue): IssueSnapshot {
  const { comments, reopenedBy, ending } = issue;
  return { issue: listedIssue(issue), comments, reopenedBy, closedBy: ending?.by };
}
