import { randomUUID } from "node:crypto";
import type { Commit } from "../github/git.ts";
import { commitsBetween } from "./git.ts";
import { statusOf } from "./pipelines.ts";
import {
  DRAFT,
  type Item,
  type Note,
  namespacePath,
  type Pipeline,
  type Project,
  pathOf,
  type User,
} from "./state.ts";
import type { World } from "./world.ts";

const NO_COMMIT = "0".repeat(40);

export type Delivery = { url: string; headers: Record<string, string>; body: string };

/** Webhooks. They wait in `pending` until a test has them delivered. */
export class Hooks {
  readonly pending: Delivery[] = [];
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  /** In order. Gives the status of each answer. */
  async deliver(): Promise<number[]> {
    const statuses = [];
    for (const { url, headers, body } of this.pending.splice(0)) {
      if (new URL(url).hostname !== "127.0.0.1") throw new Error(`${url} is not on loopback`);
      const response = await fetch(url, { method: "POST", headers, body, redirect: "manual" });
      await response.arrayBuffer();
      statuses.push(response.status);
    }
    return statuses;
  }

  item(item: Item, by: User, action: string, more = {}): void {
    const [flag, name] =
      item.kind === "merge_request"
        ? ["merge_requests", "Merge Request"]
        : item.confidential
          ? ["confidential_issues", "Confidential Issue"]
          : ["issues", "Issue"];
    this.#send(item.project, flag, name, () => ({
      object_kind: item.kind,
      event_type: flag.slice(0, -1),
      user: userIn(by),
      object_attributes: { ...this.#attributes(item), action, ...more },
      labels: item.labels.map(({ id, name: title }) => ({ id, title })),
      changes: {},
    }));
  }

  note(item: Item, note: Note, action: string): void {
    const isHidden = note.internal || (item.kind === "issue" && item.confidential);
    const [flag, name] = isHidden ? ["confidential_note", "Confidential Note"] : ["note", "Note"];
    this.#send(item.project, flag, name, () => ({
      object_kind: "note",
      event_type: flag,
      user: userIn(note.author),
      project_id: item.project.id,
      object_attributes: {
        id: note.id,
        note: note.body,
        noteable_type: item.kind === "issue" ? "Issue" : "MergeRequest",
        noteable_id: item.id,
        author_id: note.author.id,
        discussion_id: note.discussion.id,
        system: false,
        internal: note.internal,
        url: `${this.#world.urlOf(item)}#note_${note.id}`,
        action,
      },
      [item.kind]: this.#attributes(item),
    }));
  }

  push(project: Project, branch: string, from: Commit | undefined, to: Commit | undefined, by: User): void {
    this.#send(project, "push", "Push", () => ({
      object_kind: "push",
      event_name: "push",
      before: from?.sha ?? NO_COMMIT,
      after: to?.sha ?? NO_COMMIT,
      ref: `refs/heads/${branch}`,
      checkout_sha: to?.sha ?? null,
      user_id: by.id,
      user_username: by.username,
      project_id: project.id,
      commits: (to ? commitsBetween(from, to) : [])
        .slice(0, 20)
        .map(({ sha, message }) => ({ id: sha, message })),
    }));
  }

  /** Only a merge request's own pipeline names it. */
  pipeline(pipeline: Pipeline): void {
    const { id, iid, ref, sha, source, mergeRequest, user, project } = pipeline;
    this.#send(project, "pipeline", "Pipeline", () => ({
      object_kind: "pipeline",
      object_attributes: { id, iid, ref, tag: false, sha, source, status: statusOf(pipeline) },
      merge_request: mergeRequest ? this.#attributes(mergeRequest) : null,
      user: userIn(user),
      commit: { id: sha },
      builds: pipeline.jobs.map(({ id, name, status }) => ({ id, name, status })),
    }));
  }

  #attributes(item: Item) {
    const { id, iid, title, description, state, author, project } = item;
    const shared = { id, iid, title, description, state, author_id: author.id, url: this.#world.urlOf(item) };
    if (item.kind === "issue")
      return { ...shared, project_id: project.id, confidential: item.confidential, type: "Issue" };
    return {
      ...shared,
      draft: DRAFT.test(title),
      source_branch: item.sourceBranch,
      source_project_id: item.source.id,
      target_branch: item.targetBranch,
      target_project_id: project.id,
      last_commit: { id: item.versions.at(-1)?.head.sha },
    };
  }

  #send(project: Project, flag: string, name: string, payload: () => object): void {
    for (const { url, token } of project.hooks.filter(({ events }) => events.includes(flag))) {
      const about = {
        id: project.id,
        name: project.name,
        web_url: this.#world.urlOf(project),
        // The group's own name, without those above it.
        namespace: namespacePath(project.namespace).split("/").at(-1),
        path_with_namespace: pathOf(project),
        default_branch: project.settings.default_branch,
      };
      const headers = {
        "content-type": "application/json",
        "user-agent": `GitLab/${this.#world.version}`,
        "x-gitlab-event": `${name} Hook`,
        "x-gitlab-instance": this.#world.webUrl,
        "x-gitlab-event-uuid": randomUUID(),
        "idempotency-key": randomUUID(),
        ...(token && { "x-gitlab-token": token }),
      };
      this.pending.push({ url, headers, body: JSON.stringify({ ...payload(), project: about }) });
    }
  }
}

const userIn = ({ id, username }: User) => ({ id, name: username, username, email: "[REDACTED]" });
