import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { unreadable } from "../http.ts";
import { noSuchItem } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import { Author, BranchReply, Id, ItemReply, itemOf, ProjectReply, Text, Time } from "./schemas.ts";

/** As lists give it. */
export const ListedRequest = ItemReply.extend({
  /** It is `locked` for the moment in which it is merged. */
  state: z.enum(["opened", "locked", "closed", "merged"]),
  draft: z.boolean(),
  /** Null until GitLab has prepared its first diff. */
  sha: Text,
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: Id.nullable(),
  merged_at: Time.nullish(),
  closed_at: Time.nullish(),
  merge_user: Author,
  closed_by: Author,
  merge_commit_sha: z.string().nullish(),
  squash_commit_sha: z.string().nullish(),
});

export type ListedRequest = z.infer<typeof ListedRequest>;

export const PipelineReply = z.object({
  id: z.int(),
  project_id: Id,
  sha: z.string(),
  ref: z.string(),
  status: z.string(),
  source: z.string().nullish(),
  web_url: z.string(),
  created_at: Time,
  updated_at: Time,
});

export const MergeRequestReply = ListedRequest.extend({
  /** `base_sha` is where the head leaves the target, and `start_sha` was the target's tip then. */
  diff_refs: z.object({ base_sha: Text, start_sha: Text, head_sha: Text }).nullish(),
  detailed_merge_status: z.string(),
  merge_status: z.string(),
  has_conflicts: z.boolean(),
  changes_count: z.string().nullish(),
  head_pipeline: PipelineReply.nullish(),
  allow_collaboration: z.boolean().nullish(),
  merge_error: z.string().nullish(),
  rebase_in_progress: z.boolean().nullish(),
  user: z.object({ can_merge: z.boolean() }).nullish(),
});

export type MergeRequest = z.infer<typeof MergeRequestReply>;

export const requestPath = (number: number) => `merge_requests/${number}`;

export async function readRequest(client: Client, number: number, query = ""): Promise<MergeRequest> {
  const request = await client.find(requestPath(number) + query, MergeRequestReply);
  if (!request) throw noSuchItem(client.slug, "pull", number, "!");
  return request;
}

const SETTLING_PAUSES_MS = [200, 400, 800];
const COMPUTING = ["unchecked", "checking", "preparing", "approvals_syncing"];

/** GitLab has yet to work out whether it can merge. Reading the merge request sets that off. */
export const isComputing = (request: MergeRequest) =>
  request.state === "opened" && COMPUTING.includes(request.detailed_merge_status);

/** Gives GitLab a moment to finish computing. It may still be at it. */
export async function readSettled(client: Client, number: number): Promise<MergeRequest> {
  let request = await readRequest(client, number);
  for (const pause of SETTLING_PAUSES_MS) {
    if (!isComputing(request)) break;
    await sleep(pause);
    request = await readRequest(client, number);
  }
  return request;
}

export const isOpen = ({ state }: ListedRequest) => state === "opened" || state === "locked";

/** A fast-forward makes no commit of its own. */
export function landedAs(request: ListedRequest): string | undefined {
  return request.state === "merged"
    ? (request.merge_commit_sha ?? request.squash_commit_sha ?? request.sha)
    : undefined;
}

const FORKS_KEPT = { max: 10_000, ttl: 60 * 60_000 };

/** A merge request tells only its fork's id. Null for one that is gone, or hidden. */
export function forkNames(client: Client): (id: string) => Promise<string | null> {
  const known = new LRUCache<string, { name: string | null }>(FORKS_KEPT);
  return async (id) => {
    const fork = known.get(id);
    if (fork) return fork.name;
    const name =
      (await client.find(`/projects/${id}`, ProjectReply).catch(unreadable))?.path_with_namespace ?? null;
    known.set(id, { name });
    return name;
  };
}

/** Asks once for each target's tip, which no merge request tells. Make one for each reading. */
export function pullReader(client: Client, forkName = forkNames(client)) {
  const tipOf = once(async (branch) => (await client.find(branchPath(branch), BranchReply))?.commit.id);

  return async (request: ListedRequest & Partial<Pick<MergeRequest, "diff_refs">>): Promise<PullRequest> => {
    const { source_project_id: source, state } = request;
    const started = request.diff_refs?.start_sha;
    return {
      ...itemOf(request),
      state: state === "opened" || state === "locked" ? "open" : state,
      draft: request.draft,
      head: request.sha,
      headBranch: request.source_branch,
      headRepository: source === client.id ? client.slug : source && (await forkName(source)),
      base: request.target_branch,
      baseCommit: (!isOpen(request) && started) || (await tipOf(request.target_branch)) || started || "",
    };
  };
}

function once<T>(read: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const known = new Map<string, Promise<T>>();
  return (key) => {
    const value = known.get(key) ?? read(key);
    known.set(key, value);
    return value;
  };
}
