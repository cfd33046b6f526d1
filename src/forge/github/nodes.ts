import { z } from "zod";
import type { Account } from "../../domain/account.ts";
import type { Comment } from "../../domain/comment.ts";
import type { PullRequest, Review } from "../../domain/pull.ts";

/** Ids of comments and reviews exceed 32 bits, so they are read from `fullDatabaseId`. */
const BigId = z.union([z.string(), z.number()]).transform(String);

export const botLogin = (name: string) => (name.endsWith("[bot]") ? name : `${name}[bot]`);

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
export const PULL_FIELDS = `
  number url state isDraft title body createdAt updatedAt author ${ACTOR}
  headRefOid headRefName headRepository { nameWithOwner }
  baseRefName baseRefOid baseRef { target { oid } }
  labels(first: 100) { nodes { name } }`;

const PULL_STATES = { OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const;
export const PullState = z.enum(["OPEN", "CLOSED", "MERGED"]).transform((state) => PULL_STATES[state]);

export const PullNode = z.object({
  number: z.number(),
  url: z.string(),
  state: PullState,
  isDraft: z.boolean(),
  title: z.string(),
  body: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  author: ActorNode,
  headRefOid: z.string(),
  headRefName: z.string(),
  headRepository: z.object({ nameWithOwner: z.string() }).nullable(),
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: z.object({ oid: z.string() }) }).nullable(),
  labels: z.object({ nodes: z.array(z.object({ name: z.string() })) }),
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
    labels: node.labels.nodes.map(({ name }) => name),
    createdAt: node.createdAt,
    updatedAt: node.updatedAt,
  };
}

export const COMMENT_FIELDS = `fullDatabaseId body createdAt lastEditedAt isMinimized url author ${ACTOR}`;

export const CommentNode = z
  .object({
    fullDatabaseId: BigId,
    author: ActorNode,
    body: z.string(),
    createdAt: z.string(),
    lastEditedAt: z.string().nullable(),
    isMinimized: z.boolean(),
    url: z.string(),
  })
  .transform(
    ({ fullDatabaseId, lastEditedAt, isMinimized, ...same }): Comment => ({
      ...same,
      id: fullDatabaseId,
      editedAt: lastEditedAt,
      hidden: isMinimized,
    }),
  );

export const REVIEW_FIELDS = `fullDatabaseId state body submittedAt commit { oid } author ${ACTOR}`;

const REVIEW_STATES = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
} as const;

/** Undefined for a review that is still being written. */
export const ReviewNode = z
  .object({
    fullDatabaseId: BigId,
    author: ActorNode,
    state: z.enum(["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]),
    body: z.string(),
    commit: z.object({ oid: z.string() }).nullable(),
    submittedAt: z.string().nullable(),
  })
  .transform(({ fullDatabaseId: id, author, state, body, commit, submittedAt }): Review | undefined => {
    if (state === "PENDING" || submittedAt === null) return undefined;
    return { id, author, state: REVIEW_STATES[state], body, commit: commit?.oid ?? null, submittedAt };
  });
