import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import type { Comment } from "../../../domain/comment.ts";
import type { PullRequest, Review } from "../../../domain/pull.ts";
import { fieldOf } from "./failure.ts";
import { botLogin, isInsider, PULL_STATES, REVIEW_STATES } from "./vocabulary.ts";

/** Ids of comments and reviews exceed 32 bits, so they are read from `fullDatabaseId`. */
const BigId = z.union([z.string(), z.number()]).transform(String);

export const nodesOf = <T>(node: z.ZodType<T>) =>
  z.object({ nodes: z.array(node) }).transform(({ nodes }) => nodes);

// `viewer` answers for every kind of token, while `GET /user` refuses an installation's.
export const VIEWER_FIELD = "viewer { databaseId login }";
export const ViewerNode = z.object({ databaseId: z.number(), login: z.string() });

export function selfOf(viewer: z.infer<typeof ViewerNode>, appSlug: string | undefined): Account {
  const login = appSlug ? botLogin(appSlug) : viewer.login;
  // `viewer` is typed as a user even for an App, but no person's login can hold brackets.
  return { id: String(viewer.databaseId), login, isBot: login.endsWith("[bot]") };
}

export const ACTOR = `{
  __typename login
  ... on User { databaseId } ... on Bot { databaseId }
  ... on Mannequin { databaseId } ... on Organization { databaseId }
}`;

export const ActorNode = z
  .object({ __typename: z.string(), login: z.string(), databaseId: z.number().nullish() })
  .nullable()
  .transform((actor): Account | null => {
    if (!actor?.databaseId) return null;
    const isBot = actor.__typename === "Bot";
    return { id: String(actor.databaseId), login: isBot ? botLogin(actor.login) : actor.login, isBot };
  });

// An item holds at most 100 labels, so one page is all of them.
export const ITEM_FIELDS = `number url state title body createdAt updatedAt author ${ACTOR}
  labels(first: 100) { nodes { name } }`;
export const PULL_FIELDS = `${ITEM_FIELDS} isDraft headRefOid headRefName headRepository { nameWithOwner }
  baseRefName baseRefOid baseRef { target { oid } }`;

export const PullState = z.enum(["OPEN", "CLOSED", "MERGED"]).transform((state) => PULL_STATES[state]);

/** What issues and pull requests share, already under Reeve's names. */
export const ItemNode = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  body: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  author: ActorNode,
  labels: nodesOf(fieldOf("name", z.string())),
});

export const PullNode = ItemNode.extend({
  state: PullState,
  isDraft: z.boolean(),
  headRefOid: z.string(),
  headRefName: z.string(),
  headRepository: z.object({ nameWithOwner: z.string() }).nullable(),
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: z.object({ oid: z.string() }) }).nullable(),
});

export function pullOf(node: z.infer<typeof PullNode>): PullRequest {
  // `baseRefOid` can lag behind the branch; but once merged, the branch's tip holds the change itself.
  const tip = node.state === "open" ? node.baseRef?.target.oid : undefined;
  return {
    number: node.number,
    url: node.url,
    state: node.state,
    draft: node.isDraft,
    title: node.title,
    body: node.body,
    author: node.author,
    head: node.headRefOid,
    headBranch: node.headRefName,
    headRepository: node.headRepository?.nameWithOwner ?? null,
    base: node.baseRefName,
    baseCommit: tip ?? node.baseRefOid,
    labels: node.labels,
    createdAt: node.createdAt,
    updatedAt: node.updatedAt,
  };
}

/** A comment, review or thread, and the ids of those of its authors who belong to the project. */
export type WithInsiders<T> = { item: T; insiders: string[] };

export function withInsiders<T extends { author: Account | null }>(
  item: T,
  association: string,
): WithInsiders<T> {
  return { item, insiders: item.author && isInsider(association) ? [item.author.id] : [] };
}

const WRITING_FIELDS = `fullDatabaseId body lastEditedAt isMinimized url authorAssociation author ${ACTOR}`;

/** What comments and reviews have in common. */
const WritingNode = z.object({
  fullDatabaseId: BigId,
  author: ActorNode,
  authorAssociation: z.string(),
  body: z.string(),
  lastEditedAt: z.string().nullable(),
  isMinimized: z.boolean(),
  url: z.string(),
});

function writingOf(node: z.infer<typeof WritingNode>) {
  const { fullDatabaseId: id, author, body, lastEditedAt: editedAt, isMinimized: hidden, url } = node;
  return { id, author, body, editedAt, hidden, url };
}

export const COMMENT_FIELDS = `${WRITING_FIELDS} createdAt`;

export const CommentNode = WritingNode.extend({ createdAt: z.string() }).transform((node) =>
  withInsiders<Comment>({ ...writingOf(node), createdAt: node.createdAt }, node.authorAssociation),
);

export const REVIEW_FIELDS = `${WRITING_FIELDS} state submittedAt commit { oid }`;

/** Undefined for a review that is still being written. */
export const ReviewNode = WritingNode.extend({
  state: z.enum(["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]),
  commit: z.object({ oid: z.string() }).nullable(),
  submittedAt: z.string().nullable(),
}).transform(({ state, commit, submittedAt, ...node }) => {
  if (state === "PENDING" || submittedAt === null) return undefined;
  const review = {
    ...writingOf(node),
    state: REVIEW_STATES[state],
    commit: commit?.oid ?? null,
    submittedAt,
  };
  return withInsiders<Review>(review, node.authorAssociation);
});
