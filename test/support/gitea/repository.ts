import { randomUUID } from "node:crypto";
import { openGitea } from "../../../src/adapters/forge/gitea/open.ts";
import type { Actor, FileEdits, StagedRepository } from "../stage.ts";
import type { Api } from "./api.ts";
import { forcePush } from "./force-push.ts";
import { labelIds, openIssue } from "./issue.ts";
import { openPull, stagePull } from "./pull.ts";
import type { Settling } from "./settling.ts";

export type Cast = Record<Actor, Api>;
export type Scene = { url: string; cast: Cast; settling: Settling };

export type Repo = { id: number; full_name: string };
/** A branch, and who pushes to it. */
export type Branch = { repo: Repo; name: string; by: Actor };

export async function stageRepository(
  scene: Scene,
  name: string,
  files: FileEdits,
): Promise<StagedRepository> {
  const { maintainer, stranger, reeve } = scene.cast;
  const repo: Repo = await maintainer.call("POST", "/user/repos", { name, default_branch: "main" });
  const path = `/repos/${repo.full_name}`;
  const first = Object.keys(files).length > 0 ? files : { "README.md": "# Project\n" };
  await commitTo(scene, { repo, name: "main", by: "maintainer" }, first);
  await maintainer.call("POST", `${path}/branches`, { new_branch_name: "develop", old_ref_name: "main" });
  await maintainer.call("PUT", `${path}/collaborators/writer`, { permission: "write" });
  await maintainer.call("PUT", `${path}/collaborators/reeve-bot`, { permission: "admin" });
  let fork: Promise<Repo> | undefined;
  let topics = 0;

  async function forkAt(base: string): Promise<Repo> {
    const existed = fork !== undefined;
    fork ??= stranger.call("POST", `${path}/forks`, {});
    const forked = await fork;
    if (existed) await stranger.call("POST", `/repos/${forked.full_name}/merge-upstream`, { branch: base });
    return forked;
  }

  const sourceOf = (branch: Branch) => ({
    repo,
    branch,
    push: (more: FileEdits) => commitTo(scene, branch, more),
    async rebase(onto: string, all: FileEdits) {
      if (branch.by === "stranger") await forkAt(onto);
      return rewrite(scene, branch, all, onto);
    },
  });

  return {
    slug: repo.full_name,
    env: (origin = scene.url) => ({ GITEA_URL: origin, GITEA_TOKEN: reeve.token }),
    forge: () => openGitea({ url: scene.url, token: reeve.token, owner: "maintainer", name }),

    async commit(branch, edits, message) {
      const exists = (await maintainer.request("GET", `${path}/branches/${branch}`)).status !== 404;
      const noticed = scene.settling.targetMove(repo.id, branch);
      const commit = await commitTo(
        scene,
        { repo, name: branch, by: "maintainer" },
        edits,
        exists ? branch : "main",
        message,
      );
      await noticed();
      await scene.settling.testMerges(repo.id);
      return commit;
    },

    async read(branch, file) {
      const response = await maintainer.request(
        "GET",
        `${path}/raw/${escaped(file)}?ref=${encodeURIComponent(branch)}`,
      );
      const text = await response.text();
      if (response.status === 404) return undefined;
      if (!response.ok) throw new Error(`Could not read ${file}: ${text}`);
      return text;
    },

    async setCheck(branch, context, state) {
      const { commit } = await maintainer.call("GET", `${path}/branches/${branch}`);
      await maintainer.call("POST", `${path}/statuses/${commit.id}`, { context, state });
    },

    async protect(branch, { checks = [], approvals = 0, upToDate = false }) {
      await maintainer.call("POST", `${path}/branch_protections`, {
        rule_name: branch,
        enable_push: true,
        enable_status_check: checks.length > 0,
        status_check_contexts: checks,
        required_approvals: approvals,
        block_on_outdated_branch: upToDate,
      });
      await scene.settling.testMerges(repo.id);
    },

    async reactionsTo(url) {
      const reactions = await maintainer.call(
        "GET",
        `${path}/issues/comments/${/\d+$/.exec(url)?.[0]}/reactions`,
      );
      return (reactions ?? []).map(({ content }) => content);
    },

    async setVariable(variable, value) {
      const address = `${path}/actions/variables/${variable}`;
      const exists = (await maintainer.request("GET", address)).ok;
      await maintainer.call(exists ? "PUT" : "POST", address, { value });
    },

    async createLabels(names) {
      await labelIds(maintainer, path, names);
    },

    openIssue: (issue = {}) => openIssue(scene.cast, path, issue),

    async openPull({ files: edits, by = "writer", base = "develop", ...words }) {
      const topic = `topic-${++topics}`;
      const branch = { repo: by === "stranger" ? await forkAt(base) : repo, name: topic, by };
      await commitTo(scene, branch, edits, base);
      return openPull(scene, sourceOf(branch), { ...words, base });
    },

    async pullFrom(name) {
      const opened = (await maintainer.list(`${path}/pulls?state=all&poster=reeve-bot`)).find(
        ({ head }) => head.label === name && head.repo_id === repo.id,
      );
      return opened && stagePull(scene, sourceOf({ repo, name, by: "maintainer" }), opened);
    },
  };
}

const escaped = (path: string) => path.split("/").map(encodeURIComponent).join("/");

/** Replaces the branch with one commit on top of `onto`. */
async function rewrite(scene: Scene, branch: Branch, edits: FileEdits, onto: string): Promise<string> {
  const { repo, name, by } = branch;
  const scratch = `rewrite-${randomUUID()}`;
  const commit = await commitTo(scene, { ...branch, name: scratch }, edits, onto);
  const origin = scene.url.replace("//", `//${by}:${scene.cast[by].token}@`);
  await forcePush(`${origin}/${repo.full_name}.git`, scratch, name);
  await scene.settling.timelines(repo.id, name, commit);
  return commit;
}

/** Makes the branch from `from` if that is another one. */
async function commitTo(
  scene: Scene,
  branch: Branch,
  edits: FileEdits,
  from = branch.name,
  // The branch in the message keeps equal edits in one second from being one commit.
  message = `Work on ${branch.name}`,
): Promise<string> {
  const api = scene.cast[branch.by];
  const contents = `/repos/${branch.repo.full_name}/contents`;
  const files = [];
  for (const [path, content] of Object.entries(edits)) {
    if (content === null) {
      const { sha } = await api.call("GET", `${contents}/${escaped(path)}?ref=${encodeURIComponent(from)}`);
      files.push({ operation: "delete", path, sha });
    } else {
      files.push({ operation: "upload", path, content: Buffer.from(content).toString("base64") });
    }
  }
  const { commit } = await api.call("POST", contents, {
    branch: from,
    new_branch: branch.name,
    message,
    files,
  });
  await scene.settling.push(branch.repo.id, commit.sha);
  await scene.settling.timelines(branch.repo.id, branch.name, commit.sha);
  return commit.sha;
}
