import type { Commit } from "../../github/git.ts";
import type { Signed } from "../git.ts";
import { statusOf } from "../pipelines.ts";
import { type Item, type Label, type Pipeline, pathOf, type User } from "../state.ts";
import { type Call, isTrue } from "./route.ts";

/** Nothing in it says whether the user is a bot. */
export function userEntity({ world }: Call, user: User | undefined) {
  if (!user) return null;
  const { id, username, state } = user;
  const urls = { avatar_url: `${world.webUrl}/avatar/${id}`, web_url: `${world.webUrl}/${username}` };
  return { id, username, public_email: "", name: username, state, locked: false, ...urls };
}

export function labelEntity(_: Call, { id, name, color, description }: Label) {
  return { id, name, description, description_html: description ?? "", text_color: "#FFFFFF", color };
}

export function commitEntity({ world, project }: Call, commit: Commit) {
  const { sha, parents, message, author, at } = commit as Signed;
  const date = at.replace("Z", ".000+00:00");
  return {
    id: sha,
    short_id: sha.slice(0, 8),
    created_at: date,
    parent_ids: parents.map((parent) => parent.sha),
    title: message.split("\n")[0],
    message,
    author_name: author,
    author_email: `${author}@example.com`,
    authored_date: date,
    committer_name: author,
    committer_email: `${author}@example.com`,
    committed_date: date,
    trailers: {},
    extended_trailers: {},
    web_url: `${world.urlOf(project)}/-/commit/${sha}`,
  };
}

export function pipelineEntity({ world }: Call, pipeline: Pipeline) {
  const { id, iid, project, sha, ref, source, at, jobs } = pipeline;
  return {
    id,
    iid,
    project_id: project.id,
    sha,
    ref,
    status: statusOf(pipeline),
    source,
    created_at: at,
    updated_at: jobs.at(-1)?.at ?? at,
    web_url: `${world.urlOf(project)}/-/pipelines/${id}`,
  };
}

export function fullPipelineEntity(call: Call, pipeline: Pipeline) {
  const basic = pipelineEntity(call, pipeline);
  const isOver = ["success", "failed", "canceled", "skipped"].includes(basic.status);
  return {
    ...basic,
    before_sha: "0".repeat(40),
    tag: false,
    yaml_errors: null,
    user: userEntity(call, pipeline.user),
    started_at: pipeline.at,
    finished_at: isOver ? basic.updated_at : null,
  };
}

/** What issues and merge requests have in common. */
export function itemEntity(call: Call, item: Item) {
  const { id, iid, project, title, description, state } = item;
  const short = `${item.kind === "issue" ? "#" : "!"}${iid}`;
  const labels = item.labels.toSorted((one, other) => one.name.localeCompare(other.name));
  return {
    id,
    iid,
    project_id: project.id,
    title,
    description: description || null,
    state,
    created_at: item.createdAt,
    updated_at: item.updatedAt,
    closed_at: item.closed?.at ?? null,
    closed_by: userEntity(call, item.closed?.by),
    labels: labels.map((label) =>
      isTrue(call.params.with_labels_details) ? labelEntity(call, label) : label.name,
    ),
    milestone: null,
    author: userEntity(call, item.author),
    assignees: item.assignees.map((user) => userEntity(call, user)),
    assignee: userEntity(call, item.assignees[0]),
    // Internal notes count too.
    user_notes_count: item.notes.filter(({ system }) => !system).length,
    upvotes: 0,
    downvotes: 0,
    discussion_locked: item.isLocked || null,
    references: { short, relative: short, full: `${pathOf(project)}${short}` },
    web_url: call.world.urlOf(item),
    time_stats: {
      time_estimate: 0,
      total_time_spent: 0,
      human_time_estimate: null,
      human_total_time_spent: null,
    },
    task_completion_status: { count: 0, completed_count: 0 },
    imported: false,
    imported_from: "none",
  };
}
