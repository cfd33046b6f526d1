import { z } from "zod";
import type { Client } from "./client.ts";
import { parseReply } from "./failure.ts";
import { mutate } from "./query.ts";

export const GIT = "/repos/{owner}/{repo}/git";

const GitObject = z.object({ sha: z.string() });
const Ref = z.object({ object: GitObject });
const Commit = z.object({
  message: z.string(),
  tree: GitObject,
  parents: z.array(GitObject.transform(({ sha }) => sha)),
});
const Moved = z.object({ updateRefs: z.object({}) });

// The one call that GitHub documents as comparing a ref's old value. REST's update overwrites a ref outside
// refs/heads even with `force: false`, and undoes the rewind of a branch.
const MOVE = `mutation($repository: ID!, $ref: GitRefname!, $before: GitObjectID!, $after: GitObjectID!, $force: Boolean!) {
  updateRefs(input: {
    repositoryId: $repository
    refUpdates: [{ name: $ref, beforeOid: $before, afterOid: $after, force: $force }]
  }) { clientMutationId }
}`;

/** `repository` is its id in GraphQL. `force` allows a commit that does not follow `before`, which must still match. */
type Move = { repository: string; ref: string; before: string; after: string; force: boolean };

export async function createObject(
  client: Client,
  kind: "trees" | "commits",
  fields: Record<string, unknown>,
) {
  const route = `POST ${GIT}/${kind}`;
  return parseReply(route, GitObject, await client.write(route, fields)).sha;
}

export const readCommit = (client: Client, commit: string) =>
  client.get(`${GIT}/commits/{commit_sha}`, { commit_sha: commit }, Commit);

const pathOf = (ref: string) => ref.split("/").slice(1).map(encodeURIComponent).join("/");

/** By its full name. */
export async function readRef(client: Client, ref: string): Promise<string | undefined> {
  return (await client.find(`${GIT}/ref/${pathOf(ref)}`, {}, Ref))?.object.sha;
}

/** The full names that start so. GitHub gives them all in one reply. */
export async function listRefs(client: Client, prefix: string): Promise<string[]> {
  const refs = await client.get(
    `${GIT}/matching-refs/${pathOf(prefix)}`,
    {},
    z.array(z.object({ ref: z.string() })),
  );
  return refs.map(({ ref }) => ref).filter((ref) => ref.startsWith(prefix));
}

export const forceRef = (client: Client, ref: string, sha: string) =>
  client.write(`PATCH ${GIT}/refs/${pathOf(ref)}`, { sha, force: true });

export const deleteRef = (client: Client, ref: string) =>
  client.write(`DELETE ${GIT}/refs/${pathOf(ref)}`, {});

/** Gives the fault if it was not moved. That does not say whether `before` was stale. */
export const moveRef = (client: Client, move: Move) =>
  mutate(client, { what: `moving ${move.ref}`, text: MOVE, variables: move, schema: Moved });
