import { z } from "zod";
import type { ItemAddress } from "../port.ts";
import { type Call, type Connection, download, sendTo } from "./http.ts";
import { checkPage, nextCursor, pageSizeOf } from "./paging.ts";
import { faultOf, parseReply, type Reply } from "./replies.ts";

/** GitLab's API, as seen from one project. */
export type Client = ReturnType<typeof createClient>;

/** `id` is the number, which survives a move, or else the whole path. */
type Project = { id: string; slug: string; webUrl: string; selfId?: string };

export const branchPath = (branch: string) => `repository/branches/${encodeURIComponent(branch)}`;

export const itemPath = ({ kind, number }: ItemAddress) =>
  `${kind === "pull" ? "merge_requests" : "issues"}/${number}`;

/** A path with a leading slash starts at the API's root. Any other is below the project. */
export function createClient(connection: Connection, { id, slug, webUrl, selfId }: Project) {
  const root = `/projects/${encodeURIComponent(id)}`;
  const resolve = (path: string) => (path.startsWith("/") ? path : `${root}${path && "/"}${path}`);
  const send = (call: Call) => sendTo(connection, { ...call, path: resolve(call.path) });
  const read = (path: string) => send({ method: "GET", path });

  /** Pages are read as they are needed. */
  async function* each<T>(path: string, item: z.ZodType<T>, size = pageSizeOf(path)): AsyncGenerator<T> {
    const first = `${path}${path.includes("?") ? "&" : "?"}per_page=${size}`;
    const isByKeyset = path.includes("pagination=keyset");
    let previous: Reply | undefined;
    let cursor: string | undefined;
    do {
      const reply = await read(cursor ? `${first}&${cursor}` : first);
      const items = parseReply(reply, z.array(item));
      checkPage(reply, previous, items.length === pageSizeOf(path) && !isByKeyset);
      yield* items;
      [previous, cursor] = [reply, nextCursor(reply)];
    } while (cursor);
  }

  return {
    connection,
    id,
    slug,
    webUrl,
    /** Of the account behind the token. */
    selfId,
    send,
    read,
    each,
    download: (path: string) => download(connection, resolve(path)),

    async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
      return parseReply(await read(path), schema);
    },

    /** Undefined if there is no such thing. */
    async find<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
      const reply = await read(path);
      return reply.status === 404 ? undefined : parseReply(reply, schema);
    },

    async write(method: "POST" | "PUT" | "DELETE", path: string, body?: object): Promise<void> {
      const reply = await send({ method, path, body });
      if (!reply.ok && !(method === "DELETE" && reply.status === 404)) throw faultOf(reply);
    },

    /** All of a list, or its first `most` items. */
    async list<T>(path: string, item: z.ZodType<T>, most = Number.POSITIVE_INFINITY): Promise<T[]> {
      const items: T[] = [];
      if (most === 0) return items;
      for await (const one of each(path, item, Math.min(most, pageSizeOf(path)))) {
        if (items.push(one) === most) break;
      }
      return items;
    },
  };
}
