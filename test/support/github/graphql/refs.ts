import { ancestry } from "../git.ts";
import { refAt, refFaults, setRef } from "../refs.ts";
import { accessOf, type Repository } from "../state.ts";
import { type Context, FieldFault, forbidden } from "./common.ts";

type RefUpdate = { name: string; beforeOid?: string; afterOid: string; force: boolean };

export const nodeIdOf = ({ id }: Repository) => `R_${id}`;

export function refMutations({ world, caller }: Context) {
  return {
    updateRefs({ input }: { input: { repositoryId: string; refUpdates: RefUpdate[] } }) {
      const repository = world.repositories.find((one) => nodeIdOf(one) === input.repositoryId);
      if (!repository) throw new FieldFault("NOT_FOUND", "Could not resolve to a node with that global id.");
      const isOpenToMaintainer = ({ name }: RefUpdate) =>
        !caller.app &&
        world.repositories.some(
          (target) =>
            accessOf(target, caller.user) !== "read" &&
            target.pulls.some(
              (pull) =>
                pull.allowsEdits &&
                pull.headRepository === repository &&
                name === `refs/heads/${pull.headBranch}`,
            ),
        );
      if (accessOf(repository, caller.user) === "read" && !input.refUpdates.every(isOpenToMaintainer))
        throw forbidden();
      for (const { name, beforeOid, afterOid, force } of input.refUpdates) {
        const [before, after] = [refAt(repository, name), world.git.commits.get(afterOid)];
        const fault = name.startsWith("refs/heads/") ? undefined : refFaults.get(repository);
        if (fault === "refuses updateRefs") throw new FieldFault("UNPROCESSABLE", "Invalid ref name.");
        const isStale =
          fault !== "ignores beforeOid" &&
          beforeOid !== undefined &&
          beforeOid !== (before?.sha ?? "0".repeat(40));
        // GitHub does not say that the ref has moved.
        if (!after || isStale || (before && !force && !ancestry(after).has(before)))
          throw new FieldFault("INTERNAL", "Something went wrong while executing your query.");
        setRef(world, repository, name, after);
      }
      return { clientMutationId: null };
    },
  };
}
