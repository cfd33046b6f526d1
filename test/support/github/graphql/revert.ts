import { accessOf, tipOf } from "../state.ts";
import { type Context, FieldFault, forbidden } from "./common.ts";
import { nodeIdOf } from "./pull.ts";

type Input = { pullRequestId: string; title: string; body: string };

/** GitHub does not document its faults here. These are the words of its web page. */
const CANNOT =
  "Sorry, this pull request couldn't be reverted automatically. It may have already been reverted, or the content may have changed since it was merged.";

export function revertMutations({ world, caller }: Context) {
  return {
    revertPullRequest({ input: { pullRequestId, title, body } }: { input: Input }) {
      const pull = world.repositories
        .flatMap(({ pulls }) => pulls)
        .find((one) => nodeIdOf(one) === pullRequestId);
      if (!pull?.merge) throw new FieldFault("NOT_FOUND", "Could not resolve to a merged pull request.");
      const { repository, base, merge } = pull;
      if (accessOf(repository, caller.user) === "read" || world.withheld.has("contents")) throw forbidden();
      const tip = tipOf(repository, base);
      const files = world.git.merge(tip, world.git.commit([merge.commit], merge.commit.parents[0].files));
      if (!files) throw new FieldFault("UNPROCESSABLE", CANNOT);
      const headBranch = `revert-${pull.number}-${pull.headBranch}`;
      const message = `Revert "${pull.title}"\n\nThis reverts commit ${merge.commit.sha}.`;
      world.push(repository, headBranch, world.git.commit([tip], files, message));
      const author = caller.user;
      world.openPull(repository, { author, title, body, draft: false, base, headBranch, from: repository });
      return { clientMutationId: null };
    },
  };
}
