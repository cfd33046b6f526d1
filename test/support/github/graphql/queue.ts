import { dequeue, enqueue, STACKED } from "../merging.ts";
import { classicObjection, mergeable, protectionOf, rulesetObjection } from "../protection.ts";
import { accessOf, type Pull } from "../state.ts";
import { type Context, FieldFault, forbidden } from "./common.ts";
import { entryNode, nodeIdOf } from "./pull.ts";

type Enqueueing = { pullRequestId: string; expectedHeadOid?: string; jump?: boolean };

function writablePull({ world, caller }: Context, id: string): Pull {
  const pull = world.repositories.flatMap(({ pulls }) => pulls).find((one) => nodeIdOf(one) === id);
  if (!pull) throw new FieldFault("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
  if (accessOf(pull.repository, caller.user) === "read") throw forbidden();
  return pull;
}

/** Nobody bypasses the rules on the way into a queue. */
function objection({ world }: Context, pull: Pull, expectedHead = pull.head.sha): string | undefined {
  if (!protectionOf(pull).queue) return "Merge queues are not enabled";
  if (pull.stack) return STACKED;
  if (expectedHead !== pull.head.sha) return "Expected head oid does not match";
  if (pull.queueEntry) return "Pull request is already in the queue";
  if (pull.state !== "open" || pull.draft || mergeable(world, pull) !== "MERGEABLE")
    return "Pull request is not mergeable";
  return rulesetObjection(pull) ?? classicObjection(pull);
}

export function queueMutations(context: Context) {
  const { world, caller } = context;
  return {
    enqueuePullRequest({ input }: { input: Enqueueing }) {
      const pull = writablePull(context, input.pullRequestId);
      const why = objection(context, pull, input.expectedHeadOid);
      if (why) throw new FieldFault("UNPROCESSABLE", why);
      enqueue(world, pull, caller.user, input.jump);
      return { mergeQueueEntry: entryNode(pull) };
    },
    dequeuePullRequest({ input }: { input: { id: string } }) {
      const pull = writablePull(context, input.id);
      if (!pull.queueEntry) throw new FieldFault("UNPROCESSABLE", "Pull request is not in the queue");
      dequeue(world, pull, caller.user);
      return { clientMutationId: null };
    },
  };
}
