import { z } from "zod";
import { ServiceError } from "../../domain/errors.ts";
import type { PullSnapshot } from "../../domain/pull.ts";
import type { Client } from "./client.ts";
import { type Answer, queryPull } from "./query.ts";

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

const CONFLICTS = new Map<string, Standing["conflicts"]>([
  ["MERGEABLE", "none"],
  ["CONFLICTING", "some"],
]);
const PROTECTION = new Map<string, Standing["protection"]>([
  ["CLEAN", "satisfied"],
  ["HAS_HOOKS", "satisfied"],
  ["UNSTABLE", "satisfied"],
  ["BLOCKED", "blocked"],
  ["DRAFT", "blocked"],
  ["BEHIND", "behind"],
]);

export function standingOf(node: StandingNode): Standing {
  const lacksApproval = node.reviewDecision !== null && node.reviewDecision !== "APPROVED";
  return {
    conflicts: CONFLICTS.get(node.mergeable) ?? "unknown",
    protection: lacksApproval ? "blocked" : (PROTECTION.get(node.mergeStateStatus) ?? "unknown"),
    stacked: (node.stackEntry?.position ?? 1) > 1,
  };
}

/** Reads fields of a pull request together with those of `StandingNode`. */
export type StandingQuery = <T extends StandingNode>(
  number: number,
  asked: { fields: string; schema: z.ZodType<T>; mayFail?: string[] },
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
