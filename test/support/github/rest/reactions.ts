import { type Comment, itemsOf } from "../state.ts";
import { type Call, found, pullOf, type Routes, repositoryOf, userJson } from "./route.ts";

function react(call: Call, comments: Comment[]) {
  const comment = found(comments.find(({ id }) => id === Number(call.parameters.comment_id)));
  const { content } = call.body;
  const isKnown = comment.reactions?.includes(content);
  if (!isKnown) comment.reactions = [...(comment.reactions ?? []), content];
  return { status: isKnown ? 200 : 201, json: { content, user: userJson(call.caller.user) } };
}

export const reactionRoutes: Routes = {
  "reactions/create-for-issue-comment": (call) =>
    react(
      call,
      itemsOf(repositoryOf(call)).flatMap(({ comments }) => comments),
    ),

  "reactions/create-for-pull-request-review-comment": (call) =>
    react(
      call,
      repositoryOf(call).pulls.flatMap(({ threads }) => threads.flatMap(({ comments }) => comments)),
    ),

  "pulls/get-review": (call) => {
    const { id } = found(pullOf(call).reviews.find(({ id }) => id === Number(call.parameters.review_id)));
    return { json: { id, node_id: `pullrequestreview-${id}` } };
  },
};
