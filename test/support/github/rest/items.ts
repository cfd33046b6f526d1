import { type Issue, type Item, isPull, itemsOf, type Pull, type Repository, slugOf } from "../state.ts";
import type { World } from "../world.ts";
import { type Call, itemOf, paged, type Routes, repositoryOf, requireWrite, userJson } from "./route.ts";

const GHOST = { id: 10137, login: "ghost", isBot: false };

const stateOf = ({ state }: Item) => (state === "open" ? "open" : "closed");

const itemJson = (world: World, item: Item) => ({
  number: item.number,
  html_url: world.urlOf(item),
  state: stateOf(item),
  title: item.title,
  body: item.body || null,
  user: userJson(item.author.deleted ? GHOST : item.author),
  labels: item.labels,
  created_at: item.createdAt,
  updated_at: item.updatedAt,
});

const issueJson = (world: World, item: Issue | Pull) => ({
  ...itemJson(world, item),
  comments: item.comments.length,
  pull_request: isPull(item) ? { html_url: world.urlOf(item) } : undefined,
});

const sideJson = (repository: Repository | null, ref: string, sha: string) => ({
  ref,
  sha,
  // The description does not allow the null that GitHub sends for a deleted fork.
  repo: { full_name: repository ? slugOf(repository) : "" },
});

const pullJson = (world: World, pull: Pull) => ({
  ...itemJson(world, pull),
  draft: pull.draft,
  closed_at:
    pull.state === "open"
      ? null
      : (pull.merge?.at ??
        pull.timeline.filter(({ type }) => type === "ClosedEvent").at(-1)?.createdAt ??
        null),
  merged_at: pull.merge?.at ?? null,
  head: sideJson(pull.headRepository, pull.headBranch, pull.head.sha),
  base: sideJson(pull.repository, pull.base, pull.baseCommit.sha),
});

function listed<T extends Item>(call: Call, items: T[], json: (world: World, item: T) => unknown) {
  const { state = "open", sort = "created", direction = "desc" } = call.parameters;
  const timeOf = (item: T) => Date.parse(sort === "updated" ? item.updatedAt : item.createdAt);
  const wanted = items
    .filter((item) => state === "all" || stateOf(item) === state)
    .sort((one, other) => timeOf(one) - timeOf(other) || one.number - other.number);
  return paged(call, direction === "asc" ? wanted : wanted.reverse(), (page) =>
    page.map((item) => json(call.world, item)),
  );
}

export const itemRoutes: Routes = {
  "pulls/list": (call) => listed(call, repositoryOf(call).pulls, pullJson),

  "issues/list-for-repo": (call) => listed(call, itemsOf(repositoryOf(call)), issueJson),

  "issues/update": (call) => {
    requireWrite(call, "issues");
    const item = itemOf(call);
    call.world.setState(item, call.caller.user, call.body.state);
    if (!isPull(item)) item.stateReason = call.body.state_reason;
    return { json: issueJson(call.world, item) };
  },
};
