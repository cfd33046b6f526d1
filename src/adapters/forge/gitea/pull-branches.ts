import { z } from "zod";
import { MOST_PULL_COMMITS, type PullBranches } from "../port.ts";
import { NO_BRANCH, obstacleOn } from "../pull-branch.ts";
import { branchPath, type Client, createClient } from "./client.ts";
import { BARE } from "./merge-base.ts";
import { commitTo } from "./proposals.ts";
import { BranchReply } from "./schemas.ts";

const Listed = z
  .object({ sha: z.string(), commit: z.object({ message: z.string() }) })
  .transform(({ sha, commit }) => ({ commit: sha, message: commit.message }));

const Home = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
});
const Pull = z.object({
  state: z.string(),
  allow_maintainer_edit: z.boolean().default(false),
  head: z.object({ repo: Home.nullish() }),
});
const Branch = BranchReply.extend({ protected: z.boolean() });

export function giteaPullBranches(client: Client): PullBranches {
  return {
    // A pull request's own list works out a diff for every commit.
    commits: ({ head, baseCommit }) =>
      client.list(`commits?sha=${head}&not=${baseCommit}&${BARE}`, Listed, MOST_PULL_COMMITS),
    async commit(pull, change) {
      const { state, allow_maintainer_edit, head } = await client.get(`pulls/${pull.number}`, Pull);
      if (!head.repo) return NO_BRANCH;
      const home = createClient(client.connection, {
        owner: head.repo.owner.login,
        name: head.repo.name,
        pageSize: client.pageSize,
        createdAt: "",
      });
      const branch = await home.find(branchPath(pull.headBranch), Branch);
      const now = {
        isOpen: state === "open",
        tip: branch?.commit.id,
        isDefault: pull.headBranch === head.repo.default_branch,
        isProtected: branch?.protected ?? false,
        allowsEdits: home.slug === client.slug || allow_maintainer_edit,
      };
      const request = { ...change, branch: pull.headBranch, parent: pull.head, isNew: false };
      return obstacleOn(now, pull) ?? commitTo(home, request, "Check that Reeve's account may push to it.");
    },
  };
}
