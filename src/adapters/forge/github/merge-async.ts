import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { MergeOutcome, MergeRequest } from "../port.ts";
import { refused } from "../refusals.ts";
import type { Client } from "./client.ts";
import { onStatus, parseReply } from "./failure.ts";

const PATH = "/repos/{owner}/{repo}/pulls/{pull_number}/merge-async";
const POLLS = 15;
const POLL_MS = 1_000;

const Result = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("pending"),
    details: z.object({ uuid: z.string(), expected_head_sha: z.string() }),
  }),
  z.object({ status: z.enum(["merged", "enqueued", "failed"]), details: z.object({ message: z.string() }) }),
]);

/** The only call that merges or queues a pull request of a stack. It takes all open ones below along. */
export async function mergeAsync(
  client: Client,
  number: number,
  { head, method }: MergeRequest,
  hasQueue: boolean,
): Promise<MergeOutcome> {
  // A request for the queue that names a method is accepted, and then fails.
  const how = hasQueue
    ? { merge_action: "merge_queue" }
    : { merge_action: "direct_merge", merge_method: method };
  const reply = await client
    .write(`PUT ${PATH}`, { pull_number: number, sha: head, ...how })
    .catch(onStatus([400, 409], ({ body }) => body));
  const answer = parseReply(`PUT ${PATH}`, Result, reply);
  // A 409 names the request that is pending already. One for another head says nothing of this one.
  if (answer.status === "pending" && answer.details.expected_head_sha !== head) return { result: "later" };
  let outcome = outcomeOf(answer);
  for (let polls = 0; outcome.result === "pending" && polls < POLLS; polls++) {
    await sleep(POLL_MS);
    const read = await readResult(client, number, outcome.id);
    if (!read) break;
    outcome = read;
  }
  return outcome;
}

/** Undefined if GitHub does not say, as once the result is a day old. The merge may be going on all the same. */
export function readResult(client: Client, number: number, uuid: string): Promise<MergeOutcome | undefined> {
  return client.get(`${PATH}/{uuid}`, { pull_number: number, uuid }, Result).then(outcomeOf, (error) => {
    if (error instanceof ServiceError) return undefined;
    throw error;
  });
}

/** A refusal holds GitHub's own words, and no cure yet. */
function outcomeOf({ status, details }: z.infer<typeof Result>): MergeOutcome {
  if (status === "pending") return { result: "pending", id: details.uuid };
  if (status === "failed") return refused(details.message.replace(/[.\s]+$/, ""));
  return { result: status === "merged" ? "merged" : "queued" };
}
