import type { Grants } from "../grants.ts";
import type { Caller, User } from "../state.ts";
import type { World } from "../world.ts";

/** A node is a plain object. A field that takes arguments, or is costly, is a function. */
export type Context = { world: World; caller: Caller; grants?: Grants };

/** Thrown by a field to give null and an entry in `errors`. */
export class FieldFault extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

export const forbidden = () => new FieldFault("FORBIDDEN", "Resource not accessible by integration");

export type Paging = { first?: number; last?: number; after?: string | null };

export function connection<T>(all: T[], { first, last, after }: Paging, nodeOf: (item: T) => unknown) {
  const size = first ?? last;
  if (!size || size > 100) throw new Error("a connection needs `first` or `last`, from 1 to 100");
  const skipped = after ? Number(atob(after)) : 0;
  const start = first ? skipped : Math.max(all.length - size, skipped);
  const page = all.slice(start, start + size);
  const end = start + page.length;
  return {
    totalCount: all.length,
    nodes: page.map(nodeOf),
    pageInfo: { hasNextPage: end < all.length, endCursor: page.length > 0 ? btoa(String(end)) : null },
  };
}

/** GraphQL spells a bot without `[bot]`. */
export function actorNode({ id, login, isBot, deleted }: User) {
  if (deleted) return null;
  return {
    __typename: isBot ? "Bot" : "User",
    id: `account-${id}`,
    name: null,
    databaseId: id,
    login: login.replace(/\[bot\]$/, ""),
  };
}
