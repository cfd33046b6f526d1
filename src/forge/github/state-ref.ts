import { ServiceError } from "../../domain/errors.ts";
import { STATE_REF, type StateRef } from "../../domain/state-ref.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { createObject, GIT, moveRef, readRef } from "./git-data.ts";

const FILE = "state";

/** `repository` is its id in GraphQL. The tip costs one request, a read two, and a swap three. */
export function createStateRef(client: Client, repository: string): StateRef {
  const move = async (before: string, after: string) => {
    const fault = await moveRef(client, { repository, ref: STATE_REF, before, after, force: true });
    if (!fault) return;
    throw new ServiceError({
      message: `GitHub refused moving ${STATE_REF}: ${fault.message}`,
      transient: true,
    });
  };
  return {
    tip: () => readRef(client, STATE_REF),
    async read(commit) {
      const bytes = await new CommitTree(client, commit).read(FILE);
      return bytes && Buffer.from(bytes).toString();
    },
    async swap(expected, content) {
      const tree = await createObject(client, "trees", {
        tree: [{ path: FILE, mode: "100644", type: "blob", content }],
      });
      // With no parent, earlier states become unreachable, and history does not grow.
      const commit = await createObject(client, "commits", { message: "Reeve's state", tree, parents: [] });
      if (expected) await move(expected, commit);
      else await client.write(`POST ${GIT}/refs`, { ref: STATE_REF, sha: commit });
      return commit;
    },
  };
}
