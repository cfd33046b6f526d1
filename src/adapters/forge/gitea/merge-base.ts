import { z } from "zod";
import type { Client } from "./client.ts";
import type { PullState } from "./pull-state.ts";
import { listOf } from "./schemas.ts";

export const Commit = z.object({
  sha: z.string(),
  parents: listOf(z.object({ sha: z.string() }).transform(({ sha }) => sha)),
});

/** Gitea otherwise works out each commit's files and signature. */
export const BARE = "stat=false&verification=false&files=false";

const commitsOf = (tip: string, without: string) => `commits?sha=${tip}&not=${without}&${BARE}`;

/** Whether `tip` holds that commit. */
export async function holds(client: Client, tip: string, commit: string): Promise<boolean> {
  return (await client.get(`${commitsOf(commit, tip)}&limit=1`, listOf(Commit))).length === 0;
}

/**
 * Whether the merge base on record is a newest commit that the head shares with its target. From an
 * older one, a head that undoes the target's later work would show no sign of it in the diff.
 */
export async function isMergeBase(client: Client, { pull, mergeBase }: PullState): Promise<boolean> {
  const own = await client.list(commitsOf(pull.head, pull.baseCommit), Commit);
  if (own.length === 0) return mergeBase === pull.head;
  const shared = new Set(own.flatMap((commit) => commit.parents));
  for (const commit of own) shared.delete(commit.sha);
  if (!shared.delete(mergeBase)) return false;
  for (const rival of shared) if (await holds(client, rival, mergeBase)) return false;
  return true;
}
