import { type Comment, itemsOf, type Label, sameName, slugOf } from "../state.ts";
import { added } from "../world.ts";
import {
  type Call,
  found,
  itemOf,
  paged,
  Refusal,
  type Routes,
  repositoryOf,
  requireWrite,
  userJson,
} from "./route.ts";

const LONGEST_COMMENT_BYTES = 262_144;
const LONGEST_LABEL = 50;

const commentJson = ({ id, author, body, createdAt, editedAt }: Comment) => ({
  id,
  body,
  user: userJson(author),
  created_at: createdAt,
  updated_at: editedAt ?? createdAt,
});

const invalid = (field: string, code: string) =>
  new Refusal(422, "Validation Failed", { errors: [{ field, code }] });

function commentBody({ body: { body } }: Call): string {
  if (body.trim() === "" || Buffer.byteLength(body) > LONGEST_COMMENT_BYTES)
    throw invalid("body", "unprocessable");
  return body;
}

function commentOf(call: Call) {
  const isWanted = ({ id }: Comment) => id === Number(call.parameters.comment_id);
  const item = found(itemsOf(repositoryOf(call)).find(({ comments }) => comments.some(isWanted)));
  const comment = found(item.comments.find(isWanted));
  if (comment.author !== call.caller.user) requireWrite(call, "issues");
  return { item, comment };
}

const labelNamed = (labels: Label[], name = "") => labels.find((label) => sameName(label.name, name));

function defineLabel(call: Call, { name = "", color = "ededed", description = "" }): Label {
  const { labels } = repositoryOf(call);
  if (labelNamed(labels, name)) throw invalid("name", "already_exists");
  if (name.length > LONGEST_LABEL) throw invalid("name", "invalid");
  if (!/^[\da-f]{6}$/i.test(color)) throw invalid("color", "invalid");
  return added(labels, { id: call.world.nextId(), name, color, description });
}

export const issueRoutes: Routes = {
  "issues/list-comments-for-repo": (call) => {
    const repository = repositoryOf(call);
    const issues = `https://api.github.test/repos/${slugOf(repository)}/issues`;
    const comments = itemsOf(repository)
      .flatMap(({ number, comments }) =>
        comments.map((comment) => ({
          ...commentJson(comment),
          issue_url: `${issues}/${number}`,
          html_url: `https://github.test/${slugOf(repository)}/${repository.pulls.some((pull) => pull.number === number) ? "pull" : "issues"}/${number}#issuecomment-${comment.id}`,
        })),
      )
      .sort((one, other) => one.id - other.id);
    return paged(call, call.parameters.direction === "desc" ? comments.reverse() : comments);
  },

  "issues/create-comment": (call) => ({
    status: 201,
    json: commentJson(call.world.comment(itemOf(call), call.caller.user, commentBody(call))),
  }),

  "issues/update-comment": (call) => {
    const { item, comment } = commentOf(call);
    call.world.editComment(item, comment, commentBody(call));
    return { json: commentJson(comment) };
  },

  "issues/delete-comment": (call) => {
    const { item, comment } = commentOf(call);
    item.comments.splice(item.comments.indexOf(comment), 1);
    call.world.touch(item);
    return { status: 204 };
  },

  "issues/list-labels-for-repo": (call) => paged(call, repositoryOf(call).labels),

  "issues/create-label": (call) => {
    requireWrite(call, "issues");
    return { status: 201, json: defineLabel(call, call.body) };
  },

  "issues/delete-label": (call) => {
    requireWrite(call, "issues");
    const repository = repositoryOf(call);
    const label = found(labelNamed(repository.labels, call.parameters.name));
    for (const holder of [repository, ...itemsOf(repository)])
      holder.labels = holder.labels.filter((other) => other !== label);
    return { status: 204 };
  },

  "issues/add-labels": (call) => {
    requireWrite(call, "issues");
    const item = itemOf(call);
    const labels = call.body.labels.map(
      (name: string) => labelNamed(item.repository.labels, name) ?? defineLabel(call, { name }),
    );
    call.world.addLabels(item, call.caller.user, labels);
    return { json: item.labels };
  },

  "issues/remove-label": (call) => {
    requireWrite(call, "issues");
    const item = itemOf(call);
    call.world.removeLabel(item, found(labelNamed(item.labels, call.parameters.name)).name);
    return { json: item.labels };
  },
};
