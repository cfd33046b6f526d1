import { setTimeout as sleep } from "node:timers/promises";
import type { FileEdits, PullView, StagedPull } from "../stage.ts";
import type { Api } from "./api.ts";
import type { Branch, Repo, Scene } from "./repository.ts";
import { reeveThreads } from "./threads.ts";
import { until } from "./until.ts";
import { submitForm } from "./web.ts";

const DRAFT = "WIP: ";
const EVENTS = { approve: "APPROVED", "request-changes": "REQUEST_CHANGES", comment: "COMMENT" };

type Source = {
  repo: Repo;
  branch: Branch;
  push(files: FileEdits): Promise<string>;
  rebase(onto: string, files: FileEdits): Promise<string>;
};
type Words = { base: string; title?: string; body?: string; draft?: boolean };

export async function openPull(scene: Scene, source: Source, words: Words): Promise<StagedPull> {
  const { cast } = scene;
  const { repo, branch } = source;
  const { base, title = "Update the project", body = "", draft = false } = words;
  const root = `/repos/${repo.full_name}`;
  const author = cast[branch.by];
  const head = branch.repo.id === repo.id ? branch.name : `${branch.by}:${branch.name}`;
  const opened = await author.call("POST", `${root}/pulls`, {
    head,
    base,
    body,
    title: draft ? DRAFT + title : title,
  });
  return stagePull(scene, source, opened);
}

type Opened = { number: number; html_url: string; title: string; body: string };

export async function stagePull(scene: Scene, source: Source, opened: Opened): Promise<StagedPull> {
  const { cast } = scene;
  const { repo, branch } = source;
  const root = `/repos/${repo.full_name}`;
  const author = cast[branch.by];
  const pull = `${root}/pulls/${opened.number}`;
  const issue = `${root}/issues/${opened.number}`;
  const current = () => cast.maintainer.call("GET", pull);
  /** Reading a pull request starts git many times, so its branch is asked while that exists. */
  async function head(): Promise<string> {
    const name = `refs/heads/${branch.name}`;
    const response = await author.request("GET", `/repos/${branch.repo.full_name}/git/${name}`);
    const refs = [await response.json()].flat() as { ref?: string; object: { sha: string } }[];
    return refs.find(({ ref }) => ref === name)?.object.sha ?? (await current()).head.sha;
  }
  const settle = () => scene.settling.testMerges(repo.id);
  await settle();

  return {
    number: opened.number,
    url: opened.html_url,
    branch: branch.name,
    async push(files) {
      const commit = await source.push(files);
      await settle();
      return commit;
    },
    async rebase(files) {
      const commit = await source.rebase((await current()).base.ref, files);
      await settle();
      return commit;
    },
    async edit(edits) {
      const now = await current();
      const plain = edits.title ?? now.title.replace(DRAFT, "");
      const title = (edits.draft ?? now.draft) ? DRAFT + plain : plain;
      await author.call("PATCH", pull, {
        title,
        body: edits.body,
        base: edits.base,
        allow_maintainer_edit: edits.allowsEdits,
      });
      await settle();
    },
    async comment(body, by = "maintainer") {
      return String((await cast[by].call("POST", `${issue}/comments`, { body })).id);
    },
    async editComment(id, body) {
      // Gitea's only sign of an edit is a later second.
      const { created_at } = await cast.maintainer.call("GET", `${root}/issues/comments/${id}`);
      await sleep(Math.max(0, Date.parse(created_at) + 1020 - Date.now()));
      await cast.maintainer.call("PATCH", `${root}/issues/comments/${id}`, { body });
    },
    async review(stance, by = "maintainer", body = "Reviewed.") {
      await cast[by].call("POST", `${pull}/reviews`, { event: EVENTS[stance], body });
    },
    async startThread({ path, line, body, by = "maintainer" }) {
      const comments = [{ path, body, new_position: line }];
      const review = await cast[by].call("POST", `${pull}/reviews`, { event: "COMMENT", comments });
      const [{ id }] = await cast[by].call("GET", `${pull}/reviews/${review.id}/comments`);
      const form = { origin: "timeline", action: "Resolve", comment_id: String(id) };
      return {
        resolve: () =>
          submitForm(scene.url, "maintainer", `/${repo.full_name}/issues/resolve_conversation`, form),
      };
    },
    async replyInThread(index, content, by = "maintainer") {
      const reviews = await cast.maintainer.list(`${pull}/reviews`);
      const first = (await reeveThreads(cast.maintainer, pull, reviews))[index];
      if (!first) throw new Error(`Reeve has no thread ${index} on #${opened.number}`);
      const page = `/${repo.full_name}/pulls/${opened.number}/files/reviews/comments`;
      await submitForm(scene.url, by === "reeve" ? "reeve-bot" : by, page, {
        origin: "timeline",
        reply: String(first.pull_request_review_id),
        path: first.path,
        side: first.position ? "proposed" : "previous",
        line: String(first.position || first.original_position),
        content,
        single_review: "true",
      });
    },
    async setCheck(context, state) {
      await cast.maintainer.call("POST", `${root}/statuses/${await head()}`, {
        context,
        state,
      });
    },
    async removeLabel(name) {
      const label = (await current()).labels.find((found) => found.name === name);
      await cast.maintainer.call("DELETE", `${issue}/labels/${label.id}`);
    },
    async merge(by = "maintainer") {
      const body = { Do: "squash", force_merge: true };
      await settle();
      // Gitea answers 405 while it tests the merge again, as it does after the target has moved.
      await until(
        `#${opened.number} is merged`,
        async () => (await cast[by].request("POST", `${pull}/merge`, body)).ok,
      );
      const commit = (await current()).merge_commit_sha;
      await scene.settling.push(repo.id, commit);
      await settle();
      return commit;
    },
    async close(by = "maintainer") {
      await cast[by].call("PATCH", pull, { state: "closed" });
    },
    async reopen(by = "maintainer") {
      await cast[by].call("PATCH", pull, { state: "open" });
      await settle();
    },
    withSameHead: (other) => openPull(scene, source, { title: opened.title, body: opened.body, base: other }),
    view: () => viewPull(cast.maintainer, root, opened.number),
  };
}

async function viewPull(api: Api, root: string, number: number): Promise<PullView> {
  const pull = await api.call("GET", `${root}/pulls/${number}`);
  const [comments, reviews, statuses] = await Promise.all([
    api.call("GET", `${root}/issues/${number}/comments`),
    api.list(`${root}/pulls/${number}/reviews`),
    api.list(`${root}/commits/${pull.head.sha}/statuses?sort=highestindex`),
  ]);
  const byReeve = (item) => item.user?.login === "reeve-bot";
  const verdict = statuses
    .toSorted((one, other) => other.id - one.id)
    .find((status) => status.context === "Agent Review Verdict");
  const threads = await reeveThreads(api, `${root}/pulls/${number}`, reviews);
  return {
    state: pull.merged ? "merged" : pull.state,
    title: pull.title,
    body: pull.body,
    head: pull.head.sha,
    labels: pull.labels.map((label) => label.name),
    reeveComments: comments.filter(byReeve).map((comment) => comment.body),
    verdict: verdict && { state: verdict.status, summary: verdict.description },
    reeveApprovals: reviews.filter((one) => byReeve(one) && one.state === "APPROVED" && !one.dismissed)
      .length,
    reeveReviews: reviews.filter((one) => byReeve(one) && one.state === "COMMENT").length,
    threads: threads.map(({ path, position, body, resolver }) => ({
      path,
      line: position || null,
      body,
      isSettled: Boolean(resolver) || body.includes("<!-- reeve:settled"),
    })),
  };
}
