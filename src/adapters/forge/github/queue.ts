import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullSnapshot } from "../../../domain/pull.ts";
import type { Outcome } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import type { GraphqlFault } from "./failure.ts";
import { isUnder, mutate, type Query } from "./query.ts";
import { COMMIT_FIELDS, CommitNode, readChecks } from "./rollup.ts";

/** The field that holds the merge group's commit. */
export const GROUP = "headCommit";
export const QUEUE_FIELDS = `isMergeQueueEnabled mergeQueueEntry { ${GROUP} { ${COMMIT_FIELDS} } }`;

export const QueueNode = z.object({
  isMergeQueueEnabled: z.boolean().default(false),
  mergeQueueEntry: z.object({ [GROUP]: CommitNode.nullable() }).nullish(),
});

export async function readQueue(
  client: Client,
  { isMergeQueueEnabled: isEnabled, mergeQueueEntry }: z.infer<typeof QueueNode>,
  faults: GraphqlFault[],
): Promise<PullSnapshot["queue"]> {
  if (!mergeQueueEntry) return { isEnabled };
  const group = mergeQueueEntry[GROUP] ?? undefined;
  const own = faults.filter((fault) => isUnder(fault, GROUP));
  const checks = group && (await readChecks(client, group.oid, group, own));
  return {
    isEnabled,
    entry: { groupCommit: group?.oid, groupChecks: Array.isArray(checks) ? checks : undefined },
  };
}

const ENQUEUE = {
  what: "adding it to the merge queue",
  text: `mutation($id: ID!, $head: GitObjectID!) {
    change: enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head, jump: false }) {
      mergeQueueEntry { id }
    }
  }`,
  schema: z.object({ change: z.object({ mergeQueueEntry: z.object({ id: z.string() }) }) }),
};
const DEQUEUE = {
  what: "taking it out of the merge queue",
  text: "mutation($id: ID!) { change: dequeuePullRequest(input: { id: $id }) { clientMutationId } }",
  schema: z.object({ change: z.object({}) }),
};

const ACCESS_CURE = "Give the token or App write access to contents, pull requests and merge queues.";
const CURES = new Map([
  ["UNPROCESSABLE", "A maintainer can do it on the pull request's page."],
  ["FORBIDDEN", ACCESS_CURE],
  ["INSUFFICIENT_SCOPES", ACCESS_CURE],
]);

/** `id` is the pull request's id in GraphQL. */
export const enqueue = (client: Client, id: string, head: string) =>
  changeQueue(client, { ...ENQUEUE, variables: { id, head } });
export const dequeue = (client: Client, id: string) => changeQueue(client, { ...DEQUEUE, variables: { id } });

async function changeQueue(client: Client, mutation: Query<unknown>): Promise<Outcome> {
  const fault = await mutate(client, mutation);
  if (!fault) return DONE;
  const message = `GitHub refused ${mutation.what}: ${fault.message.replace(/\.$/, "")}.`;
  const cure = CURES.get(fault.type ?? "");
  if (!cure) throw new ServiceError({ message, transient: true });
  return notDone(`${message} ${cure}`);
}
