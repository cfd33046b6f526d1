import { z } from "zod";
import type { Ending, PullRequest } from "../../../domain/pull.ts";
import { noSuchItem } from "../refusals.ts";
import { itemOf, RestSide } from "../rest-item.ts";
import type { Client } from "./client.ts";
import { Author, ItemReply, Time } from "./schemas.ts";

/** `label` is the branch's name. `ref` turns into the pull request's own ref once the branch is deleted. */
const Side = RestSide.extend({ label: z.string() });

export const PullReply = ItemReply.extend({
  merged: z.boolean(),
  draft: z.boolean(),
  mergeable: z.boolean(),
  head: Side,
  base: Side,
  merge_base: z.string(),
  closed_at: Time.nullish(),
  merged_at: Time.nullish(),
  merged_by: Author,
  merge_commit_sha: z.string().nullish(),
});
type PullReply = z.infer<typeof PullReply>;

/** Forgejo lists a null for one whose fork or head it cannot open. */
export const ListedPull = PullReply.nullable();

const Ref = z.object({ ref: z.string(), object: z.object({ sha: z.string() }) });

/** A pull request, with what Gitea works out from a queue, and so may be a push behind. */
export type PullState = {
  pull: PullRequest;
  mergeable: boolean;
  mergeBase: string;
  /** Only the timeline says who closed one that was not merged. */
  ending: Ending | undefined;
};

export async function readPull(client: Client, number: number): Promise<PullState> {
  const reply = await client.find(`pulls/${number}`, PullReply);
  if (!reply) throw noSuchItem(client.slug, "pull", number);
  return {
    pull: await toPull(client, reply),
    mergeable: reply.mergeable,
    mergeBase: reply.merge_base,
    ending: endingOf(reply),
  };
}

function endingOf(reply: PullReply): Ending | undefined {
  if (reply.state === "open") return undefined;
  if (!reply.merged) return { at: reply.closed_at ?? reply.updated_at, by: null };
  const commit = reply.merge_commit_sha;
  return { at: reply.merged_at ?? reply.updated_at, by: reply.merged_by, ...(commit && { commit }) };
}

/** The commit at `refs/pull/N/head`, from which Gitea makes the diff. */
export async function readPullRef(client: Client, number: number): Promise<string | undefined> {
  const name = `refs/pull/${number}/head`;
  const refs = await client.find(`git/${name}`, z.union([z.array(Ref), Ref.transform((ref) => [ref])]));
  return refs?.find(({ ref }) => ref === name)?.object.sha;
}

export async function toPull(client: Client, reply: PullReply): Promise<PullRequest> {
  // `head.sha` follows the branch even after the pull request has ended, and can be empty without one.
  const followsBranch = reply.state === "open" && reply.head.sha !== "";
  const ref = followsBranch ? undefined : await readPullRef(client, reply.number);
  return {
    ...itemOf(reply),
    state: reply.merged ? "merged" : reply.state,
    draft: reply.draft,
    head: ref ?? reply.head.sha,
    headBranch: reply.head.label || reply.head.ref,
    headRepository: reply.head.repo?.full_name ?? null,
    base: reply.base.ref,
    baseCommit: reply.base.sha || reply.merge_base,
  };
}
