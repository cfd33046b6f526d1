import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { type Call, type Connection, download, sendTo } from "./http.ts";
import { withoutMigratedAuthors } from "./migrated.ts";
import { faultOf, parseReply, type Reply } from "./replies.ts";
import { listOf } from "./schemas.ts";

/** Gitea's API, as seen from one repository. */
export type Client = ReturnType<typeof createClient>;

type ClientOptions = {
  owner: string;
  name: string;
  /** No more than the server's own cap, which it applies silently. */
  pageSize: number;
  createdAt: string;
};

export function branchPath(branch: string): string {
  return `branches/${branch.split("/").map(encodeURIComponent).join("/")}`;
}

/** A path with a leading slash starts at the API's root. Any other is below the repository. */
export function createClient(connection: Connection, { owner, name, pageSize, createdAt }: ClientOptions) {
  const root = `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
  const resolve = (path: string) => (path.startsWith("/") ? path : `${root}${path && "/"}${path}`);
  const send = (call: Call) => sendTo(connection, { ...call, path: resolve(call.path) });
  const read = (path: string) => send({ method: "GET", path });
  const parse = <T>(reply: Reply, schema: z.ZodType<T>) =>
    parseReply(
      reply,
      z.preprocess((json) => withoutMigratedAuthors(json, createdAt), schema),
    );

  const pagePath = (path: string, page: number, size = pageSize) =>
    `${path}${path.includes("?") ? "&" : "?"}limit=${size}&page=${page}`;
  const itemsOn = <T>(path: string, page: number, item: z.ZodType<T | null>) =>
    itemsAt(pagePath(path, page), item);

  /** Where `item` allows a null, that may also come of a passing fault, so the list is read again. */
  async function itemsAt<T>(path: string, item: z.ZodType<T | null>): Promise<T[]> {
    const first = parse(await read(path), listOf(item));
    const items = withoutNulls(first);
    if (items.length === first.length) return items;
    const again = withoutNulls(parse(await read(path), listOf(item)));
    return again.length > items.length ? again : items;
  }

  /**
   * A short page is no end. Some lists lose hidden items after the page is cut, and pages can be smaller
   * than asked for: commits have a cap of their own, and the operator can lower the other at any time.
   */
  async function* eachPage<T>(path: string, schema: z.ZodType<(T | null)[]>, size = pageSize) {
    for (let page = 1, total = 0, count = 0; ; page++) {
      const reply = await read(pagePath(path, page, size));
      const items = parse(reply, schema);
      total = totalOf(reply, total);
      count += items.length;
      yield withoutNulls(items);
      if (count >= total || (items.length === 0 && page * size >= total)) return;
    }
  }

  async function pagesOf<T>(path: string, item: z.ZodType<T | null>, most = Number.POSITIVE_INFINITY) {
    const pages: T[][] = [];
    let count = 0;
    for await (const page of eachPage(path, listOf(item), Math.min(most, pageSize))) {
      pages.push(page);
      count += page.length;
      if (count >= most) break;
    }
    return pages;
  }

  return {
    connection,
    owner,
    slug: `${owner}/${name}`,
    pageSize,
    send,
    read,
    download: (path: string) => download(connection, resolve(path)),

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
    pagesOf,
    itemsOn,
    itemsAt,

    /**
     * Joins the pages of a list that is sorted oldest first. An item that is deleted meanwhile pulls another
     * back onto a page that has been read, so several pages are read once more, from the last to the first.
     */
    async joinPages<T extends { id: string }>(
      path: string,
      item: z.ZodType<T | null>,
      pages: T[][],
    ): Promise<T[]> {
      const last = pages.findLastIndex(({ length }) => length > 0) + 1;
      if (last <= 1) return pages.flat();
      const again: T[][] = [];
      for (let page = last; page > 0; page--) again.push(await itemsOn(path, page, item));
      const items = again.reverse().flat();
      return [...new Map(items.map((one) => [one.id, one])).values()];
    },

    /** About the last `most` items of a list that cannot be sorted the other way, the last one first. */
    async *lastItems<T>(path: string, item: z.ZodType<T>, most: number): AsyncGenerator<T> {
      const first = await read(pagePath(path, 1));
      const firstItems = parse(first, listOf(item));
      const last = Math.ceil(totalOf(first, 0) / pageSize);
      for (let page = last; page > Math.max(0, last - most / pageSize); page--)
        yield* (page === 1 ? firstItems : await itemsOn(path, page, item)).toReversed();
    },

    /** All of a list, or its first `most` items. */
    async list<T>(path: string, item: z.ZodType<T | null>, most?: number): Promise<T[]> {
      return most === 0 ? [] : (await pagesOf(path, item, most)).flat().slice(0, most);
    },
  };
}

const withoutNulls = <T>(items: (T | null)[]) => items.filter((item): item is T => item !== null);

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
