import { randomUUID } from "node:crypto";
import { ServiceError, UsageError } from "../../../domain/errors.ts";
import { SCRATCH_REFS, STATE_REF, type StateRef } from "../../../domain/state-ref.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { onStatus } from "./failure.ts";
import { createObject, deleteRef, GIT, moveRef, readRef } from "./git-data.ts";

const FILE = "state";

/** `repository` is its id in GraphQL. The tip costs one request, a read two, a swap three and a proof ten. */
export function createStateRef(client: Client, repository: string): StateRef {
  const treeOf = (content: string) =>
    createObject(client, "trees", { tree: [{ path: FILE, mode: "100644", type: "blob", content }] });
  // With no parent, earlier states become unreachable, and history does not grow.
  const commitOf = (tree: string, message: string) =>
    createObject(client, "commits", { message, tree, parents: [] });
  const create = (ref: string, sha: string) => client.write(`POST ${GIT}/refs`, { ref, sha });
  const tryMove = (ref: string, before: string, after: string) =>
    moveRef(client, { repository, ref, before, after, force: true });
  const move = async (ref: string, before: string, after: string) => {
    const fault = await tryMove(ref, before, after);
    if (!fault) return;
    throw new ServiceError({ message: `GitHub refused moving ${ref}: ${fault.message}`, transient: true });
  };

  /** Plays a writer that wins, and then one that still takes the ref for absent or at `first`. */
  async function race(ref: string, first: string, winner: string, loser: string): Promise<void> {
    await move(ref, first, winner);
    const isAccepted =
      (await create(ref, loser).then(
        () => true,
        onStatus([409, 422], () => false),
      )) || !(await tryMove(ref, first, loser));
    const tip = await readRef(client, ref);
    if (isAccepted || tip === loser) {
      throw new UsageError({
        place: `${STATE_REF} of ${client.slug}`,
        problem: "this server let a stale write move a scratch ref, so one run could erase another's state",
        cure: "Reeve saves nothing there. Set REEVE_STORE to a PostgreSQL address or a SQLite file.",
      });
    }
    if (tip !== winner)
      throw new ServiceError({ message: `GitHub moved ${ref}, and does not show it.`, transient: true });
  }

  return {
    tip: () => readRef(client, STATE_REF),
    async read(commit) {
      const bytes = await new CommitTree(client, commit).read(FILE);
      return bytes && Buffer.from(bytes).toString();
    },
    async swap(expected, content) {
      const commit = await commitOf(await treeOf(content), "Reeve's state");
      await (expected ? move(STATE_REF, expected, commit) : create(STATE_REF, commit));
      return commit;
    },
    async prove() {
      const ref = `${SCRATCH_REFS}${randomUUID()}`;
      const tree = await treeOf(ref);
      const first = await commitOf(tree, "Reeve's test: first");
      const winner = await commitOf(tree, "Reeve's test: winner");
      const loser = await commitOf(tree, "Reeve's test: loser");
      await create(ref, first);
      let leftOver: string | undefined;
      await race(ref, first, winner, loser).finally(() =>
        deleteRef(client, ref).catch(() => {
          leftOver = ref;
        }),
      );
      return { leftOver };
    },
  };
}
