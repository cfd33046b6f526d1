import type { PullView, StagedPull } from "../stage.ts";
import type { Commit, Edits } from "./git.ts";
import { land, trialMerge } from "./merging.ts";
import { latestRuns, latestStatuses } from "./protection.ts";
import { actorOf } from "./staged-issue.ts";
import { type CheckRun, type Pull, type Repository, type Review, tipOf, type User } from "./state.ts";
import type { World } from "./world.ts";

const VERDICT = "Agent Review Verdict";
const STANCES = {
  approve: "APPROVED",
  "request-changes": "CHANGES_REQUESTED",
  comment: "COMMENTED",
} as const;

export type GitHubPull = Omit<StagedPull, "comment"> & {
  /** By any login. One that ends in `[bot]` is a bot's. */
  comment(body: string, by?: string): Promise<string>;
  hideComment(id: string): void;
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: Pull;
  /** Replaces the branch with one commit on top of the target. */
  forcePush(files: Edits): string;
  /** A check run on the head by GitHub Actions. With no conclusion it is still queued. */
  addRun(name: string, conclusion: string | null, workflow?: CheckRun["workflow"]): void;
  /** A workflow run on the head that has no job, as when it awaits approval or its file is broken. */
  addJoblessRun(conclusion: string | null, workflow?: CheckRun["workflow"]): void;
  /** A commit status on the commit of its merge group. */
  setGroupCheck(name: string, state: "success" | "failure" | "pending"): void;
};

export function stagePull(world: World, reeve: User, from: Repository, pull: Pull): GitHubPull {
  const { repository, author, headBranch } = pull;
  const maintainer = world.user("maintainer");
  const push = (onto: Pull["head"], files: Edits, force: boolean) => {
    const commit = world.git.edit(onto, files);
    world.push(from, headBranch, commit, { force });
    return commit.sha;
  };
  const commentWith = (id: string) => {
    const comment = pull.comments.find((candidate) => String(candidate.id) === id);
    if (!comment) throw new Error(`#${pull.number} has no comment ${id}`);
    return comment;
  };
  const setStatus = ({ sha: commit }: Commit, context: string, state: string) => {
    world.setStatus(repository, {
      commit,
      context,
      state,
      description: null,
      url: null,
      creator: maintainer,
    });
  };
  const ownThreads = () => pull.threads.filter(({ comments }) => comments[0]?.author === reeve);
  const ownReviews = (state: Review["state"]) =>
    pull.reviews.filter((review) => review.author === reeve && review.state === state).length;
  return {
    record: pull,
    number: pull.number,
    url: world.urlOf(pull),
    branch: headBranch,
    push: async (files) => push(tipOf(from, headBranch), files, false),
    rebase: async (files) => push(tipOf(repository, pull.base), files, true),
    forcePush: (files) => push(tipOf(repository, pull.base), files, true),
    async edit({ allowsEdits = pull.allowsEdits, ...edits }) {
      pull.allowsEdits = allowsEdits;
      world.edit(pull, author, edits);
    },
    comment: async (body, by = "maintainer") =>
      String(world.comment(pull, actorOf(world, reeve, by), body).id),
    editComment: async (id, body) => world.editComment(pull, commentWith(id), body),
    hideComment(id) {
      commentWith(id).hidden = true;
    },
    async startThread({ by = "maintainer", ...words }) {
      const thread = world.startThread(pull, actorOf(world, reeve, by), words);
      return {
        async resolve() {
          thread.resolved = true;
          thread.resolvedBy = actorOf(world, reeve, "maintainer");
        },
      };
    },
    async replyInThread(index, body, by = "maintainer") {
      const thread = ownThreads()[index];
      if (!thread) throw new Error(`Reeve has no thread ${index} on #${pull.number}`);
      const author = actorOf(world, reeve, by);
      // GitHub wraps each reply in a review with no words.
      world.review(pull, { author, state: "COMMENTED", body: "", commit: pull.head.sha });
      world.comment(pull, author, body, thread);
    },
    async review(stance, by = "maintainer", body = "Reviewed.") {
      world.review(pull, {
        author: actorOf(world, reeve, by),
        state: STANCES[stance],
        body,
        commit: pull.head.sha,
      });
    },
    setCheck: async (name, state) => {
      // GitHub's statuses cannot be skipped.
      if (state !== "skipped") return setStatus(pull.head, name, state);
      world.addRun(repository, { commit: pull.head.sha, app: world.app("ci"), name, conclusion: state });
    },
    setGroupCheck(name, state) {
      if (!pull.queueEntry?.group) throw new Error(`#${pull.number} has no merge group`);
      setStatus(pull.queueEntry.group, name, state);
    },
    addRun(name, conclusion, workflow = { name: "CI", event: "pull_request" }) {
      world.addRun(repository, {
        commit: pull.head.sha,
        app: world.app("github-actions"),
        name,
        conclusion,
        workflow,
      });
    },
    addJoblessRun(conclusion, workflow = { name: "CI", event: "pull_request" }) {
      const run = { commit: pull.head.sha, app: world.app("github-actions"), name: "", conclusion, workflow };
      world.addRun(repository, { ...run, isJobless: true });
    },
    removeLabel: async (name) => world.removeLabel(pull, name),
    async merge(by = "maintainer") {
      const commit = trialMerge(world, pull, tipOf(repository, pull.base));
      if (!commit) throw new Error(`#${pull.number} conflicts with ${pull.base}`);
      land(world, pull, actorOf(world, reeve, by), commit);
      return commit.sha;
    },
    close: async (by = "maintainer") => world.setState(pull, actorOf(world, reeve, by), "closed"),
    reopen: async (by = "maintainer") => world.setState(pull, actorOf(world, reeve, by), "open"),
    async withSameHead(base) {
      const second = { author, title: pull.title, body: pull.body, draft: false, base, headBranch, from };
      return stagePull(world, reeve, from, world.openPull(repository, second));
    },
    view: async () => ({
      state: pull.state,
      title: pull.title,
      body: pull.body,
      head: pull.head.sha,
      labels: pull.labels.map(({ name }) => name),
      reeveComments: pull.comments.filter((comment) => comment.author === reeve).map(({ body }) => body),
      verdict: verdictOn(repository, pull.head),
      reeveApprovals: ownReviews("APPROVED"),
      reeveReviews: ownReviews("COMMENTED"),
      threads: ownThreads().map(({ path, line, comments, resolved }) => ({
        path,
        line,
        body: comments[0]?.body ?? "",
        isSettled: resolved,
      })),
      annotations: annotationsOn(pull),
      isQueued: pull.queueEntry !== undefined,
      groupVerdict: pull.queueEntry?.group && verdictOn(repository, pull.queueEntry.group),
    }),
  };
}

function annotationsOn({ repository, head }: Pull): PullView["annotations"] {
  const run = repository.runs.findLast(({ commit, name }) => commit === head.sha && name === VERDICT);
  return (run?.annotations ?? []).map(({ path, start_line, end_line, annotation_level, title, message }) => ({
    path,
    line: start_line,
    endLine: end_line,
    level: annotation_level,
    title,
    message,
  }));
}

function verdictOn(repository: Repository, head: Commit): PullView["verdict"] {
  const reports = [
    ...latestStatuses(repository, head.sha).map(({ id, context, state, description }) => ({
      id,
      name: context,
      state,
      summary: description,
    })),
    ...latestRuns(repository, head.sha).map(({ id, name, conclusion, title }) => ({
      id,
      name,
      state: conclusion ?? "pending",
      summary: title,
    })),
  ];
  const [newest] = reports.filter(({ name }) => name === VERDICT).sort((one, other) => other.id - one.id);
  if (!newest) return undefined;
  const { state, summary } = newest;
  return { state: state === "success" || state === "pending" ? state : "failure", summary: summary ?? "" };
}
