import type { Commit, Edits } from "../github/git.ts";
import type { PullView, StagedPull } from "../stage.ts";
import { land } from "./merging.ts";
import { addJob, createPipeline, runJob } from "./pipelines.ts";
import { pairedLines, refsOf } from "./positions.ts";
import { approve, mayApprove, setReviewerState, setReviewers } from "./reviews.ts";
import { type Cast, itemActs, itemView } from "./staged-issue.ts";
import {
  DRAFT,
  discussionsOf,
  headOf,
  type Job,
  type MergeRequest,
  notesIn,
  type Pipeline,
  type Status,
  tipOf,
} from "./state.ts";

const VERDICT = "Agent Review Verdict";
export const STATUSES = {
  success: "success",
  failure: "failed",
  pending: "pending",
  skipped: "skipped",
} as const;

export type GitLabPull = Omit<StagedPull, "comment"> & {
  /** By any username. */
  comment(body: string, by?: string, options?: { internal?: boolean }): Promise<string>;
  /** The fake's own record, for whatever no person's act can stage. */
  readonly record: MergeRequest;
  /** A merge request pipeline, which becomes the head pipeline. With `merged`, it tests a merge with the target. */
  addPipeline(jobs: Record<string, Status | Partial<Job>>, options?: { merged?: boolean }): Pipeline;
};

export function stagePull(cast: Cast, request: MergeRequest): GitLabPull {
  const { world, reeve, actor } = cast;
  const { project, source, sourceBranch } = request;
  const author = request.author === reeve ? actor("maintainer") : request.author;
  const target = () => tipOf(project, request.targetBranch);
  const push = (onto: Commit, files: Edits) => {
    const commit = world.git.by(author).edit(onto, files);
    world.push(source, sourceBranch, commit, author);
    world.settle(project);
    return commit.sha;
  };
  const ownThreads = () =>
    discussionsOf(request).filter((one) => one.position && notesIn(request, one)[0].author === reeve);
  return {
    ...itemActs(cast, request, "maintainer"),
    record: request,
    url: world.urlOf(request),
    branch: sourceBranch,
    push: async (files) => push(tipOf(source, sourceBranch), files),
    rebase: async (files) => push(target(), files),
    async edit({ title = request.title, body, base, draft = DRAFT.test(request.title), allowsEdits }) {
      request.allowsCollaboration = allowsEdits ?? request.allowsCollaboration;
      const edits = {
        title: (draft ? "Draft: " : "") + title.replace(DRAFT, ""),
        description: body,
        targetBranch: base,
      };
      world.edit(request, author, edits);
      world.settle(project);
    },
    async editComment(id, body) {
      const note = request.notes.find((one) => one.id === Number(/\d+$/.exec(id)?.[0]));
      world.editNote(request, note, note.author, body);
    },
    /** Its words are an ordinary comment. Of someone who may not approve, nothing else is left. */
    async review(stance, by = "maintainer", body = "Reviewed.") {
      const user = actor(by);
      if (body) world.comment(request, user, body);
      if (!mayApprove(user, request)) return;
      setReviewers(world, request, user, [...new Set([...request.reviewers.keys(), user])]);
      if (stance !== "approve")
        return setReviewerState(
          world,
          request,
          user,
          stance === "comment" ? "reviewed" : "requested_changes",
        );
      // Whoever has approved an earlier head has to take that back first.
      request.approvals.delete(user);
      approve(world, request, user);
    },
    async startThread({ path, line, body, by = "maintainer" }) {
      const version = request.versions.at(-1);
      const lines = pairedLines(version.base.files.get(path), version.head.files.get(path));
      const paths = { old_path: path, new_path: path, position_type: "text", line_range: null };
      const position = { ...refsOf(version), ...paths, ...lines.find(({ new_line }) => new_line === line) };
      const discussion = world.newDiscussion({ isThread: true, position, originalPosition: position });
      world.comment(request, actor(by), body, { discussion });
      return { resolve: async () => world.resolve(request, discussion, actor("maintainer")) };
    },
    async replyInThread(index, body, by = "maintainer") {
      const discussion = ownThreads()[index];
      if (!discussion) throw new Error(`Reeve has no thread ${index} on !${request.iid}`);
      world.comment(request, actor(by), body, { discussion });
    },
    /** A job of the branch's pipeline, or for a fork of one that a maintainer has started in the project. */
    async setCheck(name, state) {
      const job = runJob(world, project, {
        sha: headOf(request).sha,
        ref: source === project ? sourceBranch : `refs/merge-requests/${request.iid}/head`,
        user: author,
        name,
        status: STATUSES[state],
      });
      if (source !== project) request.headPipeline = project.pipelines.find(({ jobs }) => jobs.includes(job));
    },
    addPipeline(jobs, { merged = false } = {}) {
      const head = headOf(request);
      const { sha } = merged ? world.git.commit([target(), head], world.git.merge(target(), head)) : head;
      const ref = `refs/merge-requests/${request.iid}/${merged ? "merge" : "head"}`;
      const parts = { sha, ref, source: "merge_request_event", user: author, mergeRequest: request };
      const pipeline = createPipeline(world, merged ? project : source, parts);
      for (const [name, job] of Object.entries(jobs)) {
        const given = typeof job === "string" ? { status: job } : job;
        addJob(world, pipeline, { name, status: "success", kind: "build", user: author, ...given });
      }
      return pipeline;
    },
    /** As a project with fast-forward merges squashes. */
    async merge(by = "maintainer") {
      const files = world.git.merge(target(), headOf(request));
      if (!files) throw new Error(`!${request.iid} conflicts with ${request.targetBranch}`);
      const squashed = world.git.by(author).commit([target()], files, `${request.title} (!${request.iid})`);
      request.squash = true;
      land(world, request, actor(by), { squashed });
      world.settle(project);
      return squashed.sha;
    },
    async withSameHead(targetBranch) {
      const words = { author: request.author, title: request.title, description: request.description };
      const second = world.openMergeRequest(project, words, { source, sourceBranch, targetBranch });
      world.settle(project);
      return stagePull(cast, second);
    },
    view: async () => ({
      ...itemView(cast, request),
      state: request.state === "merged" || request.state === "closed" ? request.state : "open",
      title: request.title,
      body: request.description,
      head: headOf(request).sha,
      verdict: verdictOn(request),
      reeveApprovals: Number(request.approvals.has(reeve)),
      reeveReviews: request.reviews.filter((user) => user === reeve).length,
      threads: ownThreads().map((discussion) => ({
        path: discussion.originalPosition.new_path,
        line: discussion.originalPosition.new_line ?? discussion.originalPosition.old_line,
        body: notesIn(request, discussion)[0].body,
        isSettled: discussion.resolved !== undefined,
      })),
      isQueued: request.car !== undefined,
    }),
  };
}

function verdictOn(request: MergeRequest): PullView["verdict"] {
  const [newest] = [...request.project.pipelines, ...request.source.pipelines]
    .filter(({ sha }) => sha === headOf(request).sha)
    .flatMap(({ jobs }) => jobs.filter(({ name }) => name === VERDICT))
    .sort((one, other) => other.id - one.id);
  if (!newest) return undefined;
  const state = { success: "success", pending: "pending", running: "pending" }[newest.status] ?? "failure";
  return { state, summary: newest.description ?? "" };
}
