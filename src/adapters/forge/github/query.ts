import { z } from "zod";
import { ServiceError, UsageError } from "../../../domain/errors.ts";
import type { ItemAddress } from "../port.ts";
import { noSuchItem } from "../refusals.ts";
import type { Client } from "./client.ts";
import { fieldOf, type GraphqlFault, noNextPage, parseReply } from "./failure.ts";

const LARGEST_INT = 2 ** 31 - 1;
const LASTING_FAULTS = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND"];
const READ_CURE =
  "Give the token or App read access to contents, pull requests, issues, checks and commit statuses.";

export type Query<T> = {
  /** What is being read, for messages. */
  what: string;
  text: string;
  variables?: Record<string, unknown>;
  schema: z.ZodType<T>;
  /** Fields that the caller can do without, if the token may not read them. Any other fault rejects. */
  mayFail?: string[];
};

/** `reply` is all that came, unparsed. */
export type Answer<T> = { data: T; faults: GraphqlFault[]; reply: unknown };

export const isUnder = (fault: GraphqlFault, field: string) => fault.path.includes(field);

const isLasting = ({ type }: GraphqlFault) => LASTING_FAULTS.includes(type ?? "");

/** GraphQL reports failures with status 200, and puts null where the field would be. */
export async function query<T>(client: Client, asked: Query<T>): Promise<Answer<T>> {
  const { what, text, variables = {}, schema, mayFail = [] } = asked;
  const { data, errors } = await client.graphql(what, text, variables);
  const fault = errors.find((error) => !isLasting(error) || !mayFail.some((field) => isUnder(error, field)));
  if (!fault) return { data: parseReply(what, schema, data), faults: errors, reply: data };

  const missing = fault.type === "NOT_FOUND" ? fault.path.join(".") : undefined;
  if (missing === "repository") throw noSuchRepository(client.slug);
  if (missing === "repository.pullRequest") throw noSuchItem(client.slug, "pull", variables.number);
  if (missing === "repository.issue") throw noSuchItem(client.slug, "issue", variables.number);
  const lasting = isLasting(fault);
  throw new ServiceError({
    message: `GitHub refused ${what}: ${fault.message}${lasting ? `. ${READ_CURE}` : ""}`,
    transient: !lasting,
  });
}

export type PullQuery<T> = Pick<Query<T>, "schema" | "mayFail"> & {
  /** They may use `$after` if that is given. */
  fields: string;
  after?: string;
  /** Fields outside the pull request that share its request, to be read from the answer's `reply`. */
  beside?: { root: string; repository: string };
};

/** `declares` are the variables beside `$owner` and `$name`. The fields may use `fragments`. */
type RepositoryQuery<T> = Omit<Query<T>, "text"> & {
  declares: string;
  fields: string;
  fragments?: string;
  root?: string;
};

/** `schema` is that of the repository's fields. */
export function queryRepository<T>(client: Client, asked: RepositoryQuery<T>): Promise<Answer<T>> {
  const { declares, fields, fragments = "", root = "", schema } = asked;
  const text = `query($owner: String!, $name: String!, ${declares}) {
    ${root} repository(owner: $owner, name: $name) { ${fields} }
  } ${fragments}`;
  return query(client, { ...asked, text, schema: fieldOf("repository", schema) });
}

/** Gives the first fault. With none, the reply must fit `schema`. */
export async function mutate(client: Client, { what, text, variables = {}, schema }: Query<unknown>) {
  const { data, errors } = await client.mutate(what, text, variables);
  if (errors.length === 0) parseReply(what, schema, data);
  return errors[0];
}

export type ItemKind = ItemAddress["kind"];
const ITEM_FIELDS = { pull: "pullRequest", issue: "issue" };

export function queryPull<T>(client: Client, number: number, asked: PullQuery<T>): Promise<Answer<T>> {
  return queryItem(client, "pull", number, asked);
}

export async function queryItem<T>(
  client: Client,
  kind: ItemKind,
  number: number,
  { fields, after, beside, schema, mayFail }: PullQuery<T>,
): Promise<Answer<T>> {
  if (!Number.isInteger(number) || number < 1 || number > LARGEST_INT)
    throw noSuchItem(client.slug, kind, number);
  return queryRepository(client, {
    what: `the query for ${client.slug}#${number}`,
    declares: `$number: Int!${after ? ", $after: String" : ""}`,
    root: beside?.root,
    fields: `${beside?.repository ?? ""} ${ITEM_FIELDS[kind]}(number: $number) { ${fields} }`,
    variables: { number, after },
    schema: fieldOf(ITEM_FIELDS[kind], schema),
    mayFail,
  });
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

export type Page<T> = { nodes: T[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };

export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });
}

type PullListing<T> = { what: string; filter: string; fields: string; node: z.ZodType<T> };

/** Pages are read as they are needed. */
export async function* pullPages<T>(client: Client, { what, filter, fields, node }: PullListing<T>) {
  const listing = {
    what,
    declares: "$after: String",
    fields: `pullRequests(${filter}, after: $after) { ${PAGE_INFO} nodes { ${fields} } }`,
    schema: z.object({ pullRequests: pageOf(node) }),
  };
  const read = async (after?: string) =>
    (await queryRepository(client, { ...listing, variables: { after } })).data.pullRequests;
  yield* eachPage(await read(), read);
}

export async function allPages<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const pages: T[][] = [];
  for await (const nodes of eachPage(first, next)) pages.push(nodes);
  return pages.flat();
}

async function* eachPage<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>) {
  yield first.nodes;
  const followed = new Set<string>();
  for (let { pageInfo } = first; pageInfo.hasNextPage; ) {
    const cursor = pageInfo.endCursor;
    if (!cursor || followed.has(cursor)) throw noNextPage();
    followed.add(cursor);
    const page = await next(cursor);
    yield page.nodes;
    pageInfo = page.pageInfo;
  }
}

function noSuchRepository(slug: string): UsageError {
  return new UsageError({
    place: slug,
    problem: "there is no such repository, or the token cannot see it",
    cure: "Check the name, and give the token access to the repository.",
  });
}
