import { type Issue, type Item, sees } from "../state.ts";
import { itemEntity, labelEntity, userEntity } from "./entities.ts";
import { checkTitle, selected, setLabelsIn, update } from "./items.ts";
import {
  type Call,
  issueIn,
  isTrue,
  listed,
  onEitherItem,
  oneOf,
  type Routes,
  refuse,
  required,
} from "./route.ts";

export const issueEntity = (call: Call, issue: Issue) => ({
  ...itemEntity(call, issue),
  type: "ISSUE",
  issue_type: "issue",
  confidential: issue.confidential,
  merge_requests_count: 0,
  due_date: null,
  moved_to_id: null,
});

/** Confidential ones are among them, for whoever may see those. */
function listIssues(call: Call) {
  const { project, user, params } = call;
  oneOf(params, "state", ["opened", "closed", "all"]);
  if (!project.settings.issues_enabled) refuse(403);
  const issues = project.issues.filter(
    (issue) => sees(user, issue) && isTrue(params.confidential ?? issue.confidential) === issue.confidential,
  );
  return listed(call, selected(call, issues), issueEntity);
}

const eventEntity = (
  call: Call,
  item: Item,
  { id, user, at }: Item["stateEvents" | "labelEvents"][number],
) => ({
  id,
  user: userEntity(call, user),
  created_at: at,
  resource_type: item.kind === "issue" ? "Issue" : "MergeRequest",
  resource_id: item.id,
});

export const issueRoutes: Routes = {
  "GET /projects/:id/issues": listIssues,
  "GET /projects/:id/issues/:iid": (call) => issueEntity(call, issueIn(call)),
  "POST /projects/:id/issues"(call) {
    const { world, project, user: author, params } = call;
    const { title, description = "", confidential } = params;
    required(params, "title");
    checkTitle(title);
    const open = (rest: string) =>
      world.openIssue(project, { author, title, description: rest }, isTrue(confidential));
    const issue = world.withQuickActions(description, author, (opened) => opened, open);
    setLabelsIn(call, issue);
    return issueEntity(call, issue);
  },
  "PUT /projects/:id/issues/:iid"(call) {
    const issue = issueIn(call);
    update(call, issue);
    issue.confidential = isTrue(call.params.confidential ?? issue.confidential);
    return issueEntity(call, issue);
  },
  ...onEitherItem({
    "GET /resource_label_events": (call, item) =>
      listed(call, item.labelEvents, (_, event) => ({
        ...eventEntity(call, item, event),
        label: labelEntity(call, event.label),
        action: event.action,
      })),
    "GET /resource_state_events": (call, item) =>
      listed(call, item.stateEvents, (_, event) => ({
        ...eventEntity(call, item, event),
        state: event.state,
      })),
  }),
};
