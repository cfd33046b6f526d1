import { z } from "zod";
import { ServiceError } from "../../domain/errors.ts";
import { STATE_REF, type StateRef } from "../../domain/state-ref.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { parseReply } from "./failure.ts";

const FILE = "state";
const GIT = "/repos/{owner}/{repo}/git";

const Created = z.object({ sha: z.string() });
const Ref = z.object({ object: Created });
const Moved = z.object({ updateRefs: z.object({}) });

// Outside refs/heads, REST's update overwrites whatever is there, even with `force: false`.
// `force` here only allows a commit with no parent: `beforeOid` must still match.
const MOVE = `mutation($repository: ID!, $ref: GitRefname!, $before: GitObjectID!, $after: GitObjectID!) {
  updateRefs(input: {
    repositoryId: $repository
    refUpdates: [{ name: $ref, beforeOid: $before, afterOid: $after, force: true }]
  }) { clientMutationId }
}`;

/** `repository` is its id in GraphQL. The tip costs one request, a read two, and a swap three. */
export function createStateRef(client: Client, repository: string): StateRef {
  const create = async (kind: string, fields: Record<string, unknown>) => {
    const route = `POST ${GIT}/${kind}`;
    return parseReply(route, Created, await client.write(route, fields)).sha;
  };
  const move = async (before: string, after: string) => {
    const what = `moving ${STATE_REF}`;
    const { data, errors } = await client.mutate(what, MOVE, { repository, ref: STATE_REF, before, after });
    const [fault] = errors;
    if (fault)
      throw new ServiceError({ message: `GitHub refused ${what}: ${fault.message}`, transient: true });
    parseReply(what, Moved, data);
  };
  return {
    tip: async () => (await client.find(`${GIT}/ref/${STATE_REF.replace("refs/", "")}`, {}, Ref))?.object.sha,
    async read(commit) {
      const bytes = await new CommitTree(client, commit).read(FILE);
      return bytes && Buffer.from(bytes).toString();
    },
    async swap(expected, content) {
      const tree = await create("trees", { tree: [{ path: FILE, mode: "100644", type: "blob", content }] });
      // With no parent, earlier states become unreachable, and history does not grow.
      const commit = await create("commits", { message: "Reeve's state", tree, parents: [] });
      if (expected) await move(expected, commit);
      else await client.write(`POST ${GIT}/refs`, { ref: STATE_REF, sha: commit });
      return commit;
    },
  };
}
