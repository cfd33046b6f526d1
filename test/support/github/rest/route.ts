import type { SchemaObject } from "ajv";
import type { Grants } from "../grants.ts";
import {
  accessOf,
  type Caller,
  type Issue,
  itemsOf,
  type Pull,
  type Repository,
  type User,
} from "../state.ts";
import type { World } from "../world.ts";

export type Call = {
  world: World;
  caller: Caller;
  grants?: Grants;
  url: URL;
  accept: string;
  /** From the path and the query. */
  parameters: Record<string, string>;
  /** Already checked against the operation's schema. */
  body: SchemaObject;
};

export type Reply = { status?: number; json?: unknown; text?: string; headers?: Record<string, string> };

/** Handlers by OpenAPI operation id. The method, path and schemas all come from the description. */
export type Routes = Record<string, (call: Call) => Reply>;

/** Thrown by a handler to answer with an error. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(
    status: number,
    message: string,
    { errors, headers }: { errors?: unknown[] } & Pick<Reply, "headers"> = {},
  ) {
    super(message);
    this.reply = { status, json: { message, errors }, headers };
  }
}

export function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Refusal(404, "Not Found");
  return thing;
}

export function repositoryOf({ world, parameters }: Call): Repository {
  return found(world.findRepository(`${parameters.owner}/${parameters.repo}`));
}

export function pullOf(call: Call): Pull {
  const number = Number(call.parameters.pull_number);
  return found(repositoryOf(call).pulls.find((pull) => pull.number === number));
}

export function itemOf(call: Call): Issue | Pull {
  return found(
    itemsOf(repositoryOf(call)).find(({ number }) => number === Number(call.parameters.issue_number)),
  );
}

export function requireWrite(call: Call, permission: string): void {
  const mayWrite = accessOf(repositoryOf(call), call.caller.user) !== "read";
  if (mayWrite && !call.world.withheld.has(permission)) return;
  throw new Refusal(
    403,
    `Resource not accessible by ${call.caller.app ? "integration" : "personal access token"}`,
    {
      headers: { "x-accepted-github-permissions": `${permission}=write` },
    },
  );
}

export function paged<T>({ url, parameters }: Call, all: T[], wrap = (page: T[]): unknown => page): Reply {
  const size = Math.min(Number(parameters.per_page ?? 30), 100);
  const page = Number(parameters.page ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const headers = page * size < all.length ? { link: `<${next}>; rel="next"` } : undefined;
  return { json: wrap(all.slice((page - 1) * size, page * size)), headers };
}

export const userJson = ({ id, login, isBot }: User) => ({ id, login, type: isBot ? "Bot" : "User" });
