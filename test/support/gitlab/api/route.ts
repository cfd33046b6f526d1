import { STATUS_CODES } from "node:http";
import { type Answer, jsonAnswer } from "../../exchange.ts";
import type { Commit } from "../../github/git.ts";
import {
  headOf,
  type Issue,
  type Item,
  LEVELS,
  levelOf,
  type MergeRequest,
  type Project,
  pathOf,
  sees,
  type Token,
  type User,
} from "../state.ts";
import type { World } from "../world.ts";

/** As GitLab does, it takes a parameter from the path, the query or the body. */
// biome-ignore lint/suspicious/noExplicitAny: whatever a client sends
export type Params = Record<string, any>;

export type Call = { world: World; user: User; token: Token; url: URL; params: Params; project: Project };

/** Gives a `Reply`, or a value to send as JSON: with 201 to a POST, and with 204 if there is none. */
export type Routes = Record<string, (call: Call) => unknown>;

export class Reply {
  readonly answer: Answer;

  constructor(answer: Answer) {
    this.answer = answer;
  }
}

export const json = (value: unknown, status = 200, headers = {}) =>
  new Reply(jsonAnswer(value, status, headers));
export const raw = (body: string | Buffer, type = "text/plain", headers = {}) =>
  new Reply({ status: 200, headers: { "content-type": type, ...headers }, body });

export class Refusal extends Error {
  readonly status: number;
  readonly body: object;

  constructor(status: number, body: object) {
    super(JSON.stringify(body));
    this.status = status;
    this.body = body;
  }
}

export function refuse(status: number, message: unknown = `${status} ${STATUS_CODES[status]}`): never {
  throw new Refusal(status, { message });
}

/** What Grape says of a parameter goes under `error`, and not `message`. */
function invalid(error: string): never {
  throw new Refusal(400, { error });
}

export const found = <T>(thing: T | undefined, what?: string): T =>
  thing ?? refuse(404, what ? `404 ${what} Not Found` : "404 Not found");

export function required(params: Params, ...names: string[]): void {
  const missing = names.filter((name) => params[name] === undefined);
  if (missing.length > 0) invalid(missing.map((name) => `${name} is missing`).join(", "));
}

export function oneOf(params: Params, name: string, values: string[]): void {
  if (params[name] !== undefined && !values.includes(params[name]))
    invalid(`${name} does not have a valid value`);
}

export function needs({ project, user }: Call, role: keyof typeof LEVELS): void {
  if (levelOf(project, user) < LEVELS[role]) refuse(403);
}

export const isTrue = (value: unknown) => /^(true|1)$/i.test(String(value));

/** Every string is split at its commas, also inside a list. */
export const listIn = (value: unknown): string[] =>
  [value ?? []].flat().flatMap((part) =>
    String(part)
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
  );

export const byId = <T extends { id: number | string }>(list: T[], id: unknown) =>
  list.find((one) => String(one.id) === String(id));

export function findProject(world: World, user: User, id: string): Project {
  const isIt = (path: string) => path.toLowerCase() === id.toLowerCase();
  const project =
    world.projects.find((one) => String(one.id) === id || isIt(pathOf(one))) ??
    world.projects.find(({ formerPaths }) => formerPaths.some(isIt));
  const isHidden = project?.settings.visibility === "private" && levelOf(project, user) === 0;
  return found(isHidden ? undefined : project, "Project");
}

export const mergeRequestIn = ({ project, params }: Call): MergeRequest =>
  found(project.mergeRequests.find(({ iid }) => iid === Number(params.iid)));

export function issueIn({ project, params, user }: Call): Issue {
  const issues = project.settings.issues_enabled ? project.issues : [];
  return found(issues.find((issue) => issue.iid === Number(params.iid) && sees(user, issue)));
}

/** The same routes under an issue and under a merge request. */
export function onEitherItem(routes: Record<string, (call: Call, item: Item) => unknown>): Routes {
  const kinds = [
    ["issues", issueIn],
    ["merge_requests", mergeRequestIn],
  ] as const;
  return Object.fromEntries(
    kinds.flatMap(([kind, itemIn]) =>
      Object.entries(routes).map(([route, serve]) => [
        route.replace(" ", ` /projects/:id/${kind}/:iid`),
        (call: Call) => serve(call, itemIn(call)),
      ]),
    ),
  );
}

/** A branch, a merge request's ref or a commit's id. */
export function commitAt({ world, project }: Call, ref = "HEAD"): Commit | undefined {
  const iid = /^refs\/merge-requests\/(\d+)\/head$/.exec(ref)?.[1];
  const request = project.mergeRequests.find((one) => one.iid === Number(iid));
  if (request) return headOf(request);
  const branch = ref === "HEAD" ? project.settings.default_branch : ref.replace(/^(refs\/)?heads\//, "");
  return world.git.commits.get(ref) ?? project.branches.get(branch);
}

/** 20 unless asked, and never more than 100. Some lists have no totals. */
export function paged<T>(
  { url, params }: Call,
  list: T[],
  render: (page: T[]) => unknown[],
  { hasTotals = true } = {},
): Reply {
  const size = Math.min(Number(params.per_page) || 20, 100);
  const [page, last] = [Math.max(Number(params.page) || 1, 1), Math.max(Math.ceil(list.length / size), 1)];
  const pages = {
    prev: page > 1 && page - 1,
    next: page < last && page + 1,
    first: 1,
    last: hasTotals && last,
  };
  const links = Object.entries(pages).flatMap(([rel, number]) => {
    const address = new URL(url);
    address.searchParams.set("page", `${number}`);
    address.searchParams.set("per_page", `${size}`);
    return number ? [`<${address}>; rel="${rel}"`] : [];
  });
  return json(render(list.slice((page - 1) * size, page * size)), 200, {
    link: links.join(", "),
    "x-page": `${page}`,
    "x-per-page": `${size}`,
    "x-next-page": `${pages.next || ""}`,
    "x-prev-page": `${pages.prev || ""}`,
    ...(hasTotals && { "x-total": `${list.length}`, "x-total-pages": `${last}` }),
  });
}

export const listed = <T>(call: Call, list: T[], entity: (call: Call, one: T) => unknown, options = {}) =>
  paged(call, list, (page) => page.map((one) => entity(call, one)), options);

/** The newest first, unless asked otherwise. */
export function ordered<T extends { id: number; createdAt: string; updatedAt: string }>(
  params: Params,
  list: T[],
) {
  oneOf(params, "sort", ["asc", "desc"]);
  const keys = { updated_at: (one: T) => one.updatedAt, merged_at: (one) => one.merged?.at ?? "" };
  const key = keys[params.order_by] ?? ((one: T) => one.createdAt);
  const oldestFirst = list.toSorted((one, other) => key(one).localeCompare(key(other)) || one.id - other.id);
  return params.sort === "asc" ? oldestFirst : oldestFirst.reverse();
}
