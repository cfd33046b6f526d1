import { type Difference, differences, patchOf } from "../diffs.ts";
import { ancestry } from "../git.ts";
import { mergeable, mergeStateStatus, protectionOf, reviewDecision } from "../protection.ts";
import { type Item, type Pull, slugOf, type TimelineEvent, tipOf } from "../state.ts";
import { commitNode, refNode } from "./commit.ts";
import { actorNode, type Context, connection, type Paging } from "./common.ts";
import { associationOf, commentNode, latestReviews, reviewNode, threadNode } from "./writings.ts";

const eventNode = (item: Item, event: TimelineEvent) => ({
  __typename: event.type,
  id: `event-${nodeIdOf(item)}-${item.timeline.indexOf(event)}`,
  actor: actorNode(event.actor),
  createdAt: event.createdAt,
  label: event.label,
  previousTitle: event.previousTitle,
  beforeCommit: event.before && commitNode(item.repository, event.before),
});

function fileNode(difference: Difference) {
  const lines = patchOf(difference).split("\n");
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return { path: difference.path, additions: count("+"), deletions: count("-") };
}

/** The oldest first, and the head last. */
function commitsOf({ head, baseCommit }: Pull) {
  const shared = ancestry(baseCommit);
  return [...ancestry(head)].filter((commit) => commit === head || !shared.has(commit)).reverse();
}

export function entryNode({ repository, queueEntry }: Pull) {
  if (!queueEntry) return null;
  const { place, group } = queueEntry;
  return { id: `entry-${place}`, headCommit: group ? commitNode(repository, group) : null };
}

function stackEntryNode(pull: Pull) {
  if (!pull.stack) return null;
  const layers = pull.stack.map(({ state }, index) => ({
    position: index + 1,
    pullRequest: { state: state.toUpperCase() },
  }));
  const entries = (paging: Paging) => connection(layers, paging, (layer) => layer);
  return { position: pull.stack.indexOf(pull) + 1, stack: { baseRefName: pull.stack[0]?.base, entries } };
}

export const nodeIdOf = (item: Item) => `item-${item.repository.id}-${item.number}`;

export function itemFields(context: Context, item: Item) {
  return {
    id: nodeIdOf(item),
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
    userContentEdits: (paging: Paging) => connection(item.versions?.toReversed() ?? [], paging, (one) => one),
    labels: (paging: Paging) => connection(item.labels, paging, (label) => label),
    comments: (paging: Paging) =>
      connection(item.comments, paging, (comment) => commentNode(context, item, comment)),
    timelineItems({ itemTypes, ...paging }: Paging & { itemTypes?: string[] }) {
      const wanted = itemTypes?.map((type) => type.replaceAll("_", ""));
      const events = item.timeline.filter(({ type }) => wanted?.includes(type.toUpperCase()) ?? true);
      return connection(events, paging, (event) => eventNode(item, event));
    },
  };
}

export function pullNode(context: Context, pull: Pull) {
  const { world } = context;
  const { repository, head } = pull;
  const closings = pull.timeline.filter(({ type }) => type === "ClosedEvent");
  return {
    __typename: "PullRequest",
    ...itemFields(context, pull),
    isDraft: pull.draft,
    headRefOid: head.sha,
    headRefName: pull.headBranch,
    headRepository: pull.headRepository && { nameWithOwner: slugOf(pull.headRepository) },
    isCrossRepository: pull.headRepository !== repository,
    baseRefName: pull.base,
    baseRefOid: pull.baseCommit.sha,
    baseRef: () => refNode(context, repository, pull.base),
    changedFiles: () =>
      differences(pull.state === "open" ? tipOf(repository, pull.base) : pull.baseCommit, head).length,
    commits: (paging: Paging) =>
      connection(commitsOf(pull), paging, (commit) => ({
        commit: { ...commitNode(repository, commit), committedDate: commit.at },
      })),
    reviews: (paging: Paging) =>
      connection(pull.reviews, paging, (review) => reviewNode(context, pull, review)),
    latestReviews: (paging: Paging) =>
      connection(latestReviews(pull), paging, (review) => reviewNode(context, pull, review)),
    reviewThreads: (paging: Paging) =>
      connection(pull.threads, paging, (thread) => threadNode(context, pull, thread)),
    mergeable: () => mergeable(world, pull),
    mergeStateStatus: () => mergeStateStatus(world, pull),
    reviewDecision: () => reviewDecision(pull),
    files: (paging: Paging) => connection(differences(pull.baseCommit, head), paging, fileNode),
    closedAt: pull.state === "open" ? null : (pull.merge?.at ?? closings.at(-1)?.createdAt ?? null),
    mergedAt: pull.merge?.at ?? null,
    mergedBy: pull.merge ? actorNode(pull.merge.by) : null,
    mergeCommit: pull.merge ? commitNode(repository, pull.merge.commit) : null,
    isMergeQueueEnabled: protectionOf(pull).queue ?? false,
    mergeQueueEntry: entryNode(pull),
    stackEntry: stackEntryNode(pull),
  };
}
