import { Octokit, type OctokitOptions } from "@octokit/core";
import { throttling } from "@octokit/plugin-throttling";
import { z } from "zod";
import { parseJson } from "../../network/json.ts";
import { withRetries } from "../retry.ts";
import { DOWNLOAD_TIMEOUT_MS } from "../sources/limits.ts";
import type { Endpoints } from "./endpoints.ts";
import {
  failureOf,
  fieldOf,
  GitHubError,
  GraphqlReply,
  isLimitFault,
  noNextPage,
  onStatus,
  parseReply,
  ReplyHeaders,
  rateLimited,
} from "./failure.ts";
import { createTransport } from "./transport.ts";

const API_VERSION = "2022-11-28";
export const PAGE_SIZE = 100;

const ignore = () => {};
export const SILENT_LOG = { debug: ignore, info: ignore, warn: ignore, error: ignore };

// Two clients, so that a GraphQL read is not paced as a write.
const Writer = Octokit.plugin(throttling);

export type Authentication = Pick<OctokitOptions, "auth" | "authStrategy"> & {
  /** GitHub's limits hold for each installation, so one should not wait for another's writes. */
  pacedAs?: string;
};
export type Connection = { endpoints: Endpoints; fetch: typeof fetch; owner: string; name: string };
type Parameters = Record<string, unknown>;

/** Requests about one repository. `{owner}` and `{repo}`, or `$owner` and `$name`, are filled in. */
export class Client {
  readonly slug: string;
  readonly #connection: Connection;
  readonly #reader: Octokit;
  readonly #writer: InstanceType<typeof Writer>;

  constructor(connection: Connection, { pacedAs = "token", ...authentication }: Authentication) {
    const { endpoints, owner, name } = connection;
    const options = {
      ...authentication,
      baseUrl: endpoints.rest,
      userAgent: "repo-reeve",
      log: SILENT_LOG,
      request: { fetch: createTransport(connection.fetch), log: SILENT_LOG },
    };
    this.slug = `${owner}/${name}`;
    this.#connection = connection;
    this.#reader = new Octokit(options);
    this.#writer = new Writer({
      ...options,
      // The plugin only paces. Limits are waited out in #send, on every kind of host.
      throttle: endpoints.pacesWrites
        ? { id: pacedAs, onRateLimit: ignore, onSecondaryRateLimit: ignore }
        : { enabled: false },
    });
  }

  async get<T>(path: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    const route = `GET ${path}`;
    const reply = await this.#send(route, () => this.#reader.request(route, this.#fill(route, parameters)));
    return parseReply(route, schema, dataOf(reply));
  }

  /** Undefined if there is no such thing, or the token cannot see it. */
  find<T>(path: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T | undefined> {
    return this.get(path, parameters, schema).catch(onStatus([404], () => undefined));
  }

  /** Every page of a list. `field` names where it is, if it comes wrapped in an object. */
  async list<T>(path: string, parameters: Parameters, item: z.ZodType<T>, field?: string): Promise<T[]> {
    const page = field ? fieldOf(field, z.array(item)) : z.array(item);
    const route = `GET ${path}`;
    const pages: T[][] = [];
    const followed = new Set<string>();
    for (let position: Parameters | undefined = {}; position; ) {
      const place = JSON.stringify(position);
      if (followed.has(place)) throw noNextPage();
      followed.add(place);
      const filled = this.#fill(route, { ...parameters, ...position, per_page: PAGE_SIZE });
      const { data, headers } = await this.#send(route, () => this.#reader.request(route, filled));
      const items = parseReply(route, page, dataOf({ data, headers }));
      pages.push(items);
      // An ETag covers the body alone, so a full page stays "unchanged" when a further one comes to follow it.
      position =
        nextPosition(headers.link) ?? (items.length === PAGE_SIZE ? { page: pages.length + 1 } : undefined);
    }
    return pages.flat();
  }

  /** A body too large to hold. `fetch` drops the token when it follows a redirect to another origin. */
  async download(path: string, parameters: Parameters): Promise<AsyncIterable<Uint8Array>> {
    const route = `GET ${path}`;
    const { data } = await this.#send(route, () => {
      const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
      const request = { fetch: this.#connection.fetch, parseSuccessResponseBody: false, signal };
      return this.#reader.request(route, { ...this.#fill(route, parameters), request });
    });
    return parseReply(route, z.instanceof(ReadableStream<Uint8Array>), data);
  }

  async write(route: string, parameters: Parameters): Promise<unknown> {
    const request = () => this.#writer.request(route, this.#fill(route, parameters));
    const { data, status } = await this.#send(route, request, false);
    // Octokit takes a redirect that was not followed for a success.
    if (status >= 300) throw new GitHubError(this.#named(route), status, "a redirect", {});
    return data;
  }

  /** For queries only: a mutation would be retried. The caller must look at `errors`. */
  graphql(what: string, query: string, variables: Parameters): Promise<z.infer<typeof GraphqlReply>> {
    const { owner, name } = this.#connection;
    return this.#graphql(this.#reader, what, query, { owner, name, ...variables });
  }

  /** The caller must look at `errors`. */
  mutate(what: string, mutation: string, variables: Parameters): Promise<z.infer<typeof GraphqlReply>> {
    return this.#graphql(this.#writer, what, mutation, variables);
  }

  #graphql(octokit: Octokit, what: string, query: string, variables: Parameters) {
    const isRead = octokit === this.#reader;
    const request = async () => {
      const { data, headers } = await octokit.request(`POST ${this.#connection.endpoints.graphql}`, {
        data: { query, variables },
      });
      const reply = parseReply(what, GraphqlReply, data);
      if (reply.errors.some(isLimitFault)) {
        throw rateLimited(what, ReplyHeaders.parse(headers));
      }
      // GitHub reports its own time-outs so, with a status of 200.
      const said = reply.errors[0]?.message ?? "";
      if (isRead && said.includes("Something went wrong while executing your query"))
        throw new GitHubError(what, 500, said, {});
      return reply;
    };
    return this.#send(what, request, isRead);
  }

  #fill(route: string, { accept = "application/vnd.github+json", ...parameters }: Parameters) {
    const { owner, name } = this.#connection;
    const headers = { accept: String(accept), "x-github-api-version": API_VERSION };
    // Octokit would add them to the query of a route that has no place for them.
    const repository = route.includes("{repo}") ? { owner, repo: name } : {};
    return { ...repository, ...parameters, headers };
  }

  #named(what: string): string {
    return what.replace("{owner}/{repo}", this.slug);
  }

  #send<T>(what: string, request: () => Promise<T>, isRead = true): Promise<T> {
    const send = () =>
      request().catch((error: unknown) => Promise.reject(failureOf(this.#named(what), error)));
    return withRetries(send, { isRead });
  }
}

/** The query of the next page's address, which may hold a cursor. */
function nextPosition(link = ""): Parameters | undefined {
  const query = /\?([^<>?]*)>; rel="next"/.exec(link)?.[1];
  return query === undefined ? undefined : Object.fromEntries(new URLSearchParams(query));
}

/** Octokit's JSON parser overflows the stack on a string of some 8 MB, such as a blob's, and then hands on the text. */
function dataOf({ data, headers }: { data: unknown; headers: { "content-type"?: string } }): unknown {
  if (typeof data !== "string" || !headers["content-type"]?.startsWith("application/json")) return data;
  return parseJson(data) ?? data;
}
