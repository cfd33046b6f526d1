import { differences } from "../diffs.ts";
import { mergeable, mergeStateStatus, protectionOf, reviewDecision } from "../protection.ts";
import { type Item, type Pull, slugOf, type TimelineEvent, tipOf } from "../state.ts";
import { commitNode, refNode } from "./commit.ts";
import { actorNode, type Context, connection, type Paging } from "./common.ts";
import { associationOf, commentNode, latestReviews, reviewNode, threadNode } from "./writings.ts";

const eventNode = ({ type, actor, createdAt }: TimelineEvent) => ({
  __typename: type,
  actor: actorNode(actor),
  createdAt,
});

export function itemFields(context: Context, item: Item) {
  return {
    id: `item-${item.repository.id}-${item.number}`,
    number: item.number,
    url: context.world.urlOf(item),
    state: item.state.toUpperCase(),
    title: item.title,
    body: item.body,
    author: actorNode(item.author),
    authorAssociation: associationOf(item.repository, item.author),
    createdAt: item.createdAt,
    updatedAt: item.updatedAt,
    lastEditedAt: item.editedAt,
    labels: (paging: Paging) => connection(item.labels, paging, (label) => label),
    comments: (paging: Paging) =>
      connection(item.comments, paging, (comment) => commentNode(context, item, comment)),
    timelineItems({ itemTypes, ...paging }: Paging & { itemTypes?: string[] }) {
      const wanted = itemTypes?.map((type) => type.replaceAll("_", ""));
      const events = item.timeline.filter(({ type }) => wanted?.includes(type.toUpperCase()) ?? true);
      return connection(events, paging, eventNode);
    },
  };
}

export function pullNode(context: Context, pull: Pull) {
  const { world } = context;
  const { repository, head } = pull;
  return {
    __typename: "PullRequest",
    ...itemFields(context, pull),
    isDraft: pull.draft,
    headRefOid: head.sha,
    headRefName: pull.headBranch,
    headRepository: pull.headRepository && { nameWithOwner: slugOf(pull.headRepository) },
    baseRefName: pull.base,
    baseRefOid: pull.baseCommit.sha,
    baseRef: () => refNode(context, repository, pull.base),
    changedFiles: () =>
      differences(pull.state === "open" ? tipOf(repository, pull.base) : pull.baseCommit, head).length,
    commits: (paging: Paging) =>
      connection([head], paging, ({ sha }) => ({ commit: commitNode(repository, sha) })),
    reviews: (paging: Paging) =>
      connection(pull.reviews, paging, (review) => reviewNode(context, pull, review)),
    latestReviews: (paging: Paging) =>
      connection(latestReviews(pull), paging, (review) => reviewNode(context, pull, review)),
    reviewThreads: (paging: Paging) =>
      connection(pull.threads, paging, (thread) => threadNode(context, pull, thread)),
    mergeable: () => mergeable(world, pull),
    mergeStateStatus: () => mergeStateStatus(world, pull),
    reviewDecision: () => reviewDecision(pull),
    isMergeQueueEnabled: protectionOf(pull).mergeQueue ?? false,
    stackEntry: pull.stackPosition ? { position: pull.stackPosition } : null,
  };
}
