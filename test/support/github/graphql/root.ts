import { accessOf, type Pull, type Repository, slugOf } from "../state.ts";
import { commitNode, refNode } from "./commit.ts";
import { actorNode, type Context, connection, FieldFault, forbidden, type Paging } from "./common.ts";
import { issueNode, searchIssues } from "./issue.ts";
import { pullNode } from "./pull.ts";
import { queueMutations } from "./queue.ts";
import { nodeIdOf, refMutations } from "./refs.ts";
import { revertMutations } from "./revert.ts";
import { blobNode, folderNode } from "./tree.ts";
import { threadNode } from "./writings.ts";

type Filter = {
  states: string[];
  headRefName?: string;
  baseRefName?: string;
  orderBy: { field: string; direction: string };
};

function repositoryNode(context: Context, repository: Repository) {
  return {
    id: nodeIdOf(repository),
    databaseId: repository.id,
    name: repository.name,
    url: `${context.world.webUrl}/${slugOf(repository)}`,
    owner: actorNode(repository.owner),
    defaultBranchRef: () => refNode(context, repository, repository.defaultBranch),
    object({ oid = "", expression }: { oid?: string; expression?: string }) {
      if (expression) return folderNode(context, repository, expression);
      const bytes = context.world.git.blobs.get(oid);
      if (bytes) return blobNode(bytes);
      const commit = context.world.git.commits.get(oid);
      return commit ? commitNode(repository, commit) : null;
    },
    mergeQueue: ({ branch = repository.defaultBranch }) =>
      repository.protections.get(branch)?.queue ? { id: `queue-${branch}` } : null,
    issue({ number }: { number: number }) {
      const issue = repository.issues.find((candidate) => candidate.number === number);
      if (!issue)
        throw new FieldFault("NOT_FOUND", `Could not resolve to an Issue with the number of ${number}.`);
      return issueNode(context, issue);
    },
    pullRequests({ states, headRefName, baseRefName, orderBy, ...paging }: Paging & Filter) {
      const timeOf = (pull: Pull) =>
        Date.parse(orderBy.field === "UPDATED_AT" ? pull.updatedAt : pull.createdAt);
      const pulls = repository.pulls
        .filter(({ state }) => states.includes(state.toUpperCase()))
        .filter(({ headBranch }) => headBranch === (headRefName ?? headBranch))
        .filter(({ base }) => base === (baseRefName ?? base))
        .sort((one, other) => timeOf(one) - timeOf(other));
      return connection(orderBy.direction === "ASC" ? pulls : pulls.reverse(), paging, (pull) =>
        pullNode(context, pull),
      );
    },
    pullRequest({ number }: { number: number }) {
      const pull = repository.pulls.find((candidate) => candidate.number === number);
      if (!pull)
        throw new FieldFault("NOT_FOUND", `Could not resolve to a PullRequest with the number of ${number}.`);
      return pullNode(context, pull);
    },
  };
}

function findThread({ world }: Context, id: string) {
  for (const pull of world.repositories.flatMap(({ pulls }) => pulls)) {
    const thread = pull.threads.find((candidate) => candidate.id === id);
    if (thread) return { pull, thread };
  }
  throw new FieldFault("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
}

/** The fields of `Query` and `Mutation`. */
export function rootNode(context: Context) {
  const { world, caller } = context;
  return {
    ...queueMutations(context),
    ...refMutations(context),
    ...revertMutations(context),
    // The one place where GraphQL keeps a bot's suffix.
    viewer: { databaseId: caller.user.id, login: caller.user.login },
    search: (asked: Paging & { query: string }) => searchIssues(context, asked),
    node({ id }: { id: string }) {
      const { pull, thread } = findThread(context, id);
      return threadNode(context, pull, thread);
    },
    resolveReviewThread({ input }: { input: { threadId: string } }) {
      const { pull, thread } = findThread(context, input.threadId);
      if (accessOf(pull.repository, caller.user) === "read" && pull.author !== caller.user) throw forbidden();
      if (world.withheld.has("contents")) throw forbidden();
      thread.resolved = true;
      return { thread: threadNode(context, pull, thread) };
    },
    addReaction({ input }: { input: { subjectId: string; content: string } }) {
      const review = world.repositories
        .flatMap(({ pulls }) => pulls.flatMap(({ reviews }) => reviews))
        .find(({ id }) => `pullrequestreview-${id}` === input.subjectId);
      if (!review)
        throw new FieldFault("NOT_FOUND", `Could not resolve to a node with the id '${input.subjectId}'`);
      const content = input.content === "THUMBS_UP" ? "+1" : input.content.toLowerCase();
      review.reactions = [...new Set([...(review.reactions ?? []), content])];
      return { clientMutationId: null };
    },
    repository({ owner, name }: { owner: string; name: string }) {
      const repository = world.findRepository(`${owner}/${name}`);
      if (!repository) {
        throw new FieldFault(
          "NOT_FOUND",
          `Could not resolve to a Repository with the name '${owner}/${name}'.`,
        );
      }
      return repositoryNode(context, repository);
    },
  };
}
