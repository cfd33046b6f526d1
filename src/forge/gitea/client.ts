import { z } from "zod";
import { ServiceError } from "../../domain/errors.ts";
import type { Call, Download, Send } from "./http.ts";
import { withoutMigratedAuthors } from "./migrated.ts";
import { faultOf, parseReply, type Reply } from "./replies.ts";
import { listOf } from "./schemas.ts";

/** Gitea's API, as seen from one repository. */
export type Client = ReturnType<typeof createClient>;

type Place = {
  owner: string;
  name: string;
  /** No more than the server's own cap, which it applies silently. */
  pageSize: number;
  createdAt: string;
};

export function repositoryPath(owner: string, name: string): string {
  return `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
}

export function branchPath(branch: string): string {
  return `branches/${branch.split("/").map(encodeURIComponent).join("/")}`;
}

/** A path with a leading slash starts at the API's root. Any other is below the repository. */
export function createClient(
  transport: Send,
  download: Download,
  { owner, name, pageSize, createdAt }: Place,
) {
  const resolve = (path: string) =>
    path.startsWith("/") ? path : `${repositoryPath(owner, name)}${path && "/"}${path}`;
  const send = (call: Call) => transport({ ...call, path: resolve(call.path) });
  const read = (path: string) => send({ method: "GET", path });
  const parse = <T>(reply: Reply, schema: z.ZodType<T>) =>
    parseReply(
      reply,
      z.preprocess((json) => withoutMigratedAuthors(json, createdAt), schema),
    );

  const readPage = (path: string, page: number) =>
    read(`${path}${path.includes("?") ? "&" : "?"}limit=${pageSize}&page=${page}`);

  /** Gitea filters some lists after cutting the page, so only the total tells where one ends. */
  async function* eachPage<T>(path: string, item: z.ZodType<T>) {
    let [page, total] = [0, 0];
    do {
      const reply = await readPage(path, ++page);
      const items = parse(reply, listOf(item));
      total = totalOf(reply, total);
      yield items;
    } while (page * pageSize < total);
  }

  return {
    owner,
    slug: `${owner}/${name}`,
    pageSize,
    send,
    read,
    download: (path: string) => download(resolve(path)),

    async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
      return parse(await read(path), schema);
    },

    /** Undefined if there is no such thing. */
    async find<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
      const reply = await read(path);
      return reply.status === 404 ? undefined : parse(reply, schema);
    },

    async write(method: "POST" | "PATCH" | "DELETE", path: string, body?: unknown): Promise<void> {
      const reply = await send({ method, path, body });
      if (!reply.ok && !(method === "DELETE" && reply.status === 404)) throw faultOf(reply);
    },

    eachPage,

    /** About the last `most` items of a list that cannot be sorted the other way, the last one first. */
    async *lastItems<T>(path: string, item: z.ZodType<T>, most: number): AsyncGenerator<T> {
      const first = await readPage(path, 1);
      const firstItems = parse(first, listOf(item));
      const last = Math.ceil(totalOf(first, 0) / pageSize);
      for (let page = last; page > Math.max(0, last - most / pageSize); page--)
        yield* (page === 1 ? firstItems : parse(await readPage(path, page), listOf(item))).toReversed();
    },

    async list<T>(path: string, item: z.ZodType<T>): Promise<T[]> {
      const pages: T[][] = [];
      for await (const page of eachPage(path, item)) pages.push(page);
      return pages.flat();
    },
  };
}

const Total = z.string().regex(/^\d+$/).transform(Number);

function totalOf(reply: Reply, earlierTotal: number): number {
  const total = Total.safeParse(reply.headers.get("x-total-count")).data;
  if (total === undefined) {
    throw new ServiceError({
      message: `The reply to ${reply.call} has no X-Total-Count header. Let it through the proxy in front of Gitea.`,
      transient: false,
    });
  }
  // An item that left an earlier page has pulled an unread one back into it.
  if (total < earlierTotal) {
    throw new ServiceError({ message: `The list at ${reply.call} changed as it was read.`, transient: true });
  }
  return total;
}
