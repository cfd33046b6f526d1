import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Comments } from "../port.ts";
import type { Client } from "./client.ts";
import { fieldOf } from "./failure.ts";

const REPOSITORY = "/repos/{owner}/{repo}";
const IN_REST = { taken: "+1", refused: "confused" };
const IN_GRAPHQL = { taken: "THUMBS_UP", refused: "CONFUSED" };

const ADD_REACTION = `mutation($id: ID!, $content: ReactionContent!) {
  addReaction(input: { subjectId: $id, content: $content }) { clientMutationId }
}`;

export function reactWith(client: Client): NonNullable<Comments["react"]> {
  return async (item, comment, reaction) => {
    const [, kind, id = comment.id] = /^(inline|review)-(.+)$/.exec(comment.id) ?? [];
    if (kind !== "review") {
      const route = `POST ${REPOSITORY}/${kind ? "pulls" : "issues"}/comments/{comment_id}/reactions`;
      await client.write(route, { comment_id: id, content: IN_REST[reaction] });
      return;
    }
    // REST has no route for a reaction to a review.
    const nodeId = await client.get(
      `${REPOSITORY}/pulls/{pull_number}/reviews/{review_id}`,
      { pull_number: item.number, review_id: id },
      fieldOf("node_id", z.string()),
    );
    const variables = { id: nodeId, content: IN_GRAPHQL[reaction] };
    const [fault] = (await client.mutate("reacting to a review", ADD_REACTION, variables)).errors;
    if (fault)
      throw new ServiceError({ message: `GitHub refused the reaction: ${fault.message}`, transient: false });
  };
}
