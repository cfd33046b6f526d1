import { type Check, CI_HISTORY_LENGTH } from "../../../domain/pull.ts";
import { type Ci, EARLIER_HEADS } from "../ci-port.ts";
import { readChecks, readHeadChecks } from "./checks.ts";
import type { Client } from "./client.ts";
import { readEdits, readVersions } from "./log.ts";
import { mergeBaseOf, parentsOf } from "./merge-base.ts";
import { ListedRequest, readRequest } from "./merge-request.ts";
import { Objects } from "./objects.ts";
import { CommitReply } from "./schemas.ts";

export function gitlabCi(client: Client): Ci {
  const checksOn = (commits: string[]) => Promise.all(commits.map((commit) => readChecks(client, commit)));
  return {
    async history({ number, head, base, baseCommit }) {
      const [versions, { retargets }, line, merged, mergeBase] = await Promise.all([
        readVersions(client, number),
        readEdits(client, number),
        client.list(
          `repository/commits?ref_name=${baseCommit}&first_parent=true`,
          CommitReply,
          CI_HISTORY_LENGTH,
        ),
        checksOfMerged(client, base),
        mergeBaseOf(client, baseCommit, head),
      ]);
      const heads = new Set(versions.map(({ head_commit_sha }) => head_commit_sha));
      const earlier = [...heads].filter((one) => one && one !== head).slice(0, EARLIER_HEADS);
      return {
        earlierHeads: await checksOn(earlier.reverse()),
        merged,
        holdsTip: mergeBase === baseCommit,
        target: await checksOn(line.map(({ id }) => id)),
        retargetedAt: retargets.at(-1),
      };
    },
    checks: (commit) => readChecks(client, commit),
    async divergence({ head, baseCommit }, matters) {
      const mergeBase = await mergeBaseOf(client, baseCommit, head);
      if (!mergeBase) return { mergeBase, isBehind: true };
      for await (const [path] of new Objects(client).eachDifference(mergeBase, baseCommit))
        if (matters(path)) return { mergeBase, isBehind: true };
      return { mergeBase, isBehind: false };
    },
    parents: (commit) => parentsOf(client, commit),
  };
}

/** The newest come first. By their last update, a comment would bring back old ones. */
async function checksOfMerged(client: Client, base: string): Promise<Check[][]> {
  const path = `merge_requests?state=merged&target_branch=${encodeURIComponent(base)}&order_by=created_at&sort=desc`;
  const merged = await client.list(path, ListedRequest, CI_HISTORY_LENGTH);
  return Promise.all(
    merged.map(async ({ iid, merged_at, updated_at }) => {
      const checks = await readHeadChecks(client, await readRequest(client, iid));
      return checks.filter(({ startedAt }) => startedAt && startedAt <= (merged_at ?? updated_at));
    }),
  );
}
