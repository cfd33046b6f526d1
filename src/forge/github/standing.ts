import { z } from "zod";
import { ServiceError } from "../../domain/errors.ts";
import type { PullSnapshot } from "../../domain/pull.ts";
import type { Client } from "./client.ts";
import { type Answer, type PullQuery, queryPull } from "./query.ts";
import { conflictsOf, protectionOf } from "./vocabulary.ts";

const STANDING_FIELDS = "mergeable mergeStateStatus reviewDecision";
const STACK_FIELDS = "stackEntry { position }";

export const StandingNode = z.object({
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string().nullable(),
  stackEntry: z.object({ position: z.number() }).nullish(),
});
type StandingNode = z.infer<typeof StandingNode>;

export type Standing = Pick<PullSnapshot, "conflicts" | "protection" | "stacked">;

export function standingOf(node: StandingNode): Standing {
  return {
    conflicts: conflictsOf(node.mergeable),
    protection: protectionOf(node.mergeStateStatus, node.reviewDecision),
    stacked: (node.stackEntry?.position ?? 1) > 1,
  };
}

/** Reads fields of a pull request together with those of `StandingNode`. */
export type StandingQuery = <T extends StandingNode>(
  number: number,
  asked: PullQuery<T>,
) => Promise<Answer<T>>;

/** A server that has no stacks rejects a whole query that names them, and is not asked about them again. */
export function createStandingQuery(client: Client): StandingQuery {
  let hasStacks = true;
  return async (number, asked) => {
    const ask = (more: string) =>
      queryPull(client, number, { ...asked, fields: `${asked.fields} ${STANDING_FIELDS} ${more}` });
    if (hasStacks) {
      try {
        return await ask(STACK_FIELDS);
      } catch (error) {
        if (!(error instanceof ServiceError && error.message.includes("'stackEntry' doesn't exist")))
          throw error;
        hasStacks = false;
      }
    }
    return ask("");
  };
}
