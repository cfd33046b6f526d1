import { z } from "zod";
import type { Edit } from "../../../domain/edit.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { planEdits } from "../edit-plan.ts";
import type { CommitOutcome, PullBranches } from "../port.ts";
import { NO_BRANCH, obstacleOn } from "../pull-branch.ts";
import { refused } from "../refusals.ts";
import { CONTENTS_CURE, createCommit } from "./branches.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { onStatus } from "./failure.ts";
import { moveRef } from "./git-data.ts";

const PULL = "/repos/{owner}/{repo}/pulls/{pull_number}";

const Listed = z
  .object({ sha: z.string(), commit: z.object({ message: z.string() }) })
  .transform(({ sha, commit }) => ({ commit: sha, message: commit.message }));

const Home = z.object({ node_id: z.string(), full_name: z.string(), default_branch: z.string() });
const Pull = z.object({
  state: z.string(),
  maintainer_can_modify: z.boolean(),
  head: z.object({ repo: Home.nullable() }),
});
const Branch = z.object({ protected: z.boolean(), commit: z.object({ sha: z.string() }) });

const FORK_CURE = "It lets a maintainer's classic token push to a fork, and may not let any other.";

/** `repository` is its id in GraphQL. */
export function createPullBranches(client: Client, repository: string): PullBranches {
  return {
    commits: ({ number }) => client.list(`${PULL}/commits`, { pull_number: number }, Listed),
    commit: (pull, change) => commitTo(client, repository, pull, change),
  };
}

async function commitTo(
  client: Client,
  repository: string,
  pull: PullRequest,
  { message, edits }: { message: string; edits: Edit[] },
): Promise<CommitOutcome> {
  const { state, maintainer_can_modify, head } = await client.get(PULL, { pull_number: pull.number }, Pull);
  const home = head.repo;
  if (!home) return NO_BRANCH;
  const isFork = home.node_id !== repository;
  const [owner, repo] = home.full_name.split("/");
  const readBranch = () =>
    client.find("/repos/{owner}/{repo}/branches/{branch}", { owner, repo, branch: pull.headBranch }, Branch);
  const refusal = (said: string) =>
    refused(
      `GitHub refused the commit: ${said.replace(/[.\s]+$/, "")}. ${isFork ? FORK_CURE : CONTENTS_CURE}`,
    );

  const push = async (): Promise<CommitOutcome> => {
    const branch = await readBranch();
    const now = {
      isOpen: state === "open",
      tip: branch?.commit.sha,
      isDefault: pull.headBranch === home.default_branch,
      isProtected: branch?.protected ?? false,
      allowsEdits: !isFork || maintainer_can_modify,
    };
    const tree = new CommitTree(client, pull.head);
    const plan = obstacleOn(now, pull) ?? (await planEdits(edits, (path) => tree.anythingAt(path)));
    if (!Array.isArray(plan)) return plan;
    // A fork shares its objects with this repository, and a maintainer has a right to nothing there but the branch.
    const commit = await createCommit(client, { parent: pull.head, message }, plan);
    const ref = `refs/heads/${pull.headBranch}`;
    const move = { repository: home.node_id, ref, before: pull.head, after: commit, force: false };
    const fault = await moveRef(client, move);
    const tip = fault ? (await readBranch())?.commit.sha : commit;
    if (!fault || tip === commit) return { result: "pushed", commit };
    if (tip !== pull.head) return { result: "moved" };
    if (isFork || /protected|rule|permission|not accessible/i.test(fault.message))
      return refusal(fault.message);
    throw new ServiceError({ message: `GitHub did not move ${ref}: ${fault.message}`, transient: true });
  };
  return push().catch(onStatus([403, 404, 409, 422], ({ said }) => refusal(said)));
}
