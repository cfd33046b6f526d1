import { z } from "zod";
import { ServiceError, UsageError } from "../../../domain/errors.ts";
import type { Client } from "./client.ts";
import { type GraphqlFault, noNextPage, parseReply } from "./failure.ts";

const LARGEST_INT = 2 ** 31 - 1;
const LASTING_FAULTS = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND"];
const READ_CURE =
  "Give the token or App read access to contents, pull requests, issues, checks and commit statuses.";

type Query<T> = {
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
  if (missing === "repository.pullRequest") throw noSuchItem(client.slug, "pullRequest", variables.number);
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

/** The field of a repository that holds the item. */
export type ItemKind = "pullRequest" | "issue";

export function queryPull<T>(client: Client, number: number, asked: PullQuery<T>): Promise<Answer<T>> {
  return queryItem(client, "pullRequest", number, asked);
}

export async function queryItem<T>(
  client: Client,
  kind: ItemKind,
  number: number,
  { fields, after, beside, schema, mayFail }: PullQuery<T>,
): Promise<Answer<T>> {
  if (!Number.isInteger(number) || number < 1 || number > LARGEST_INT)
    throw noSuchItem(client.slug, kind, number);
  return query(client, {
    what: `the query for ${client.slug}#${number}`,
    text: `query($owner: String!, $name: String!, $number: Int!${after ? ", $after: String" : ""}) {
      ${beside?.root ?? ""}
      repository(owner: $owner, name: $name) {
        ${beside?.repository ?? ""}
        ${kind}(number: $number) { ${fields} }
      }
    }`,
    variables: { number, after },
    schema: z
      .object({ repository: z.record(z.string(), z.unknown()) })
      .transform(({ repository }) => repository[kind])
      .pipe(schema),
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

export async function allPages<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const pages: T[][] = [];
  for await (const nodes of eachPage(first, next)) pages.push(nodes);
  return pages.flat();
}

export async function* eachPage<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>) {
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

function noSuchItem(slug: string, kind: ItemKind, number: unknown): UsageError {
  const [wanted, other] = kind === "issue" ? ["issue", "a pull request"] : ["pull request", "an issue"];
  return new UsageError({
    place: `${slug}#${number}`,
    problem: `there is no such ${wanted}`,
    cure: `Check the number: it may be ${other}'s.`,
  });
}
