import { type Check, CI_HISTORY_LENGTH } from "../../../domain/pull.ts";
import { type Ci, EARLIER_HEADS } from "../ci-port.ts";
import { readChecks } from "./checks.ts";
import type { Client } from "./client.ts";
import { BARE, Commit, holds, isMergeBase } from "./merge-base.ts";
import { Objects } from "./objects.ts";
import { ListedPull, readPull, toPull } from "./pull-state.ts";
import { holdsEveryRetarget, loggedHeads, readTimelineUntil } from "./timeline.ts";

/** Enough to hold the last few that landed, among the commits that they brought and those that were closed. */
const LISTED = 30;

export function giteaCi(client: Client): Ci {
  return {
    async history(pull) {
      const checksOn = (commits: string[]) =>
        Promise.all(commits.map((commit) => readChecks(client, commit)));
      const [{ events, isFarEnough }, line, merged, holdsTip] = await Promise.all([
        readTimelineUntil(client, pull.number, holdsEveryRetarget),
        firstParents(client, pull.baseCommit),
        checksOfMerged(client, pull.base),
        holds(client, pull.head, pull.baseCommit),
      ]);
      const heads = [...new Set(loggedHeads(events))].filter((head) => head !== pull.head);
      return {
        earlierHeads: await checksOn(heads.slice(-EARLIER_HEADS)),
        merged,
        holdsTip,
        target: await checksOn(line),
        // One that may have gone unseen was no later than the last update.
        retargetedAt: isFarEnough
          ? events.findLast(({ type }) => type === "change_target_branch")?.created_at
          : pull.updatedAt,
      };
    },
    checks: (commit) => readChecks(client, commit),
    async divergence(pull, matters) {
      const state = { ...(await readPull(client, pull.number)), pull };
      const { mergeBase } = state;
      if (!(await isMergeBase(client, state))) return { mergeBase: undefined, isBehind: true };
      for await (const [path] of new Objects(client).eachDifference(mergeBase, pull.baseCommit))
        if (matters(path)) return { mergeBase, isBehind: true };
      return { mergeBase, isBehind: false };
    },
    parents: async (commit) => (await client.get(`git/commits/${commit}?${BARE}`, Commit)).parents,
  };
}

async function firstParents(client: Client, tip: string): Promise<string[]> {
  const commits = await client.list(`commits?sha=${tip}&${BARE}`, Commit, LISTED);
  const parentOf = new Map(commits.map(({ sha, parents }) => [sha, parents[0]]));
  const line: string[] = [];
  for (let next: string | undefined = tip; next && line.length < CI_HISTORY_LENGTH; next = parentOf.get(next))
    line.push(next);
  return line;
}

async function checksOfMerged(client: Client, base: string): Promise<Check[][]> {
  // The newest come first. By their last update, a comment would bring back old ones.
  const name = encodeURIComponent(base);
  // Gitea knows the filter as `base_branch`, and Forgejo as `base`.
  const closed = await client.list(`pulls?state=closed&base_branch=${name}&base=${name}`, ListedPull, LISTED);
  const merged = closed.filter((reply) => reply.merged && reply.base.ref === base);
  return Promise.all(
    merged.slice(0, CI_HISTORY_LENGTH).map(async (reply) => {
      const checks = await readChecks(client, (await toPull(client, reply)).head);
      return checks.filter(({ startedAt = "" }) => startedAt <= (reply.merged_at ?? reply.updated_at));
    }),
  );
}
