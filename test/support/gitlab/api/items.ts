import { type Item, isInsider, LEVELS, levelOf } from "../state.ts";
import { byId, type Call, listIn, oneOf, ordered, refuse } from "./route.ts";

/** Every word must be there, in any case. Words of under three letters are dropped, unless they are all. */
function matches({ title, description }: Item, search: string, within = "title,description"): boolean {
  const text = [within.includes("title") && title, within.includes("description") && description];
  const words = (search.match(/"[^"]+"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
  const long = words.filter((word) => word.length >= 3);
  const haystack = text.filter(Boolean).join("\n").toLowerCase();
  return (long.length > 0 ? long : [search]).every((word) => haystack.includes(word.toLowerCase()));
}

/** The filters and the order that issues and merge requests share. With no `state`, all are listed. */
export function selected<T extends Item>({ params }: Call, items: T[]): T[] {
  const { state = "all", search = "", author_id, author_username, iids } = params;
  const isWithin = (time: string, name: string) =>
    !(
      Date.parse(time) < Date.parse(params[`${name}_after`]) ||
      Date.parse(time) > Date.parse(params[`${name}_before`])
    );
  const wanted = items.filter(
    (item) =>
      ["all", item.state].includes(state) &&
      (!iids || listIn(iids).includes(`${item.iid}`)) &&
      Number(author_id ?? item.author.id) === item.author.id &&
      (author_username ?? item.author.username) === item.author.username &&
      listIn(params.labels).every((name) => item.labels.some((label) => label.name === name)) &&
      isWithin(item.createdAt, "created") &&
      isWithin(item.updatedAt, "updated") &&
      matches(item, search, params.in),
  );
  return ordered(params, wanted);
}

/** Labels that are missing are made. Those of a user who may not set them are ignored in silence. */
export function setLabelsIn({ world, project, user, params }: Call, item: Item): void {
  if (!isInsider(project, user)) return;
  const kept = params.labels === undefined ? item.labels.map(({ name }) => name) : listIn(params.labels);
  const names = [...kept, ...listIn(params.add_labels)].filter(
    (name) => !listIn(params.remove_labels).includes(name),
  );
  world.setLabels(
    item,
    user,
    names.map((name) => world.label(project, name)),
  );
}

export function checkTitle(title: string | undefined): void {
  if (title !== undefined && [...title].length > 255)
    refuse(400, { title: ["is too long (maximum is 255 characters)"] });
}

export function update(call: Call, item: Item): void {
  const { world, project, user, params } = call;
  const { title, description, target_branch: targetBranch, state_event, assignee_ids } = params;
  oneOf(params, "state_event", ["close", "reopen"]);
  const least = item.kind === "issue" ? LEVELS.planner : LEVELS.developer;
  if (item.author !== user && levelOf(project, user) < least) refuse(403);
  checkTitle(title);
  world.edit(item, user, { title, targetBranch });
  if (description !== undefined)
    world.withQuickActions(
      description,
      user,
      () => item,
      (rest) => world.edit(item, user, { description: rest }),
    );
  setLabelsIn(call, item);
  if (assignee_ids) item.assignees = listIn(assignee_ids).flatMap((id) => byId(world.users, id) ?? []);
  if (state_event) world.setState(item, user, state_event === "close" ? "closed" : "opened");
}
