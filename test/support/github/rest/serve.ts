import { createHash } from "node:crypto";
import type { Answer, Asked } from "../../exchange.ts";
import { once } from "../published.ts";
import { checkRoutes } from "./checks.ts";
import { codeRoutes } from "./code.ts";
import { gitDataRoutes } from "./git-data.ts";
import { identityRoutes } from "./identity.ts";
import { inspectionRoutes } from "./inspection.ts";
import { issueRoutes } from "./issues.ts";
import { itemRoutes } from "./items.ts";
import { mergeAsyncRoutes } from "./merge-async.ts";
import { Operation } from "./operations.ts";
import { pullRoutes } from "./pulls.ts";
import { reactionRoutes } from "./reactions.ts";
import { reviewRoutes } from "./reviews.ts";
import { type Call, Refusal, type Reply } from "./route.ts";
import { settingRoutes } from "./settings.ts";

const ROUTES = {
  ...identityRoutes,
  ...codeRoutes,
  ...gitDataRoutes,
  ...issueRoutes,
  ...itemRoutes,
  ...pullRoutes,
  ...mergeAsyncRoutes,
  ...reviewRoutes,
  ...reactionRoutes,
  ...checkRoutes,
  ...settingRoutes,
  ...inspectionRoutes,
};

const served = once(() =>
  Object.entries(ROUTES).map(([id, handler]) => ({ operation: new Operation(id), handler })),
);

export function findRoute(method: string, path: string) {
  for (const route of served()) {
    const inPath = route.operation.match(method, path);
    if (inPath) return { ...route, inPath };
  }
  return undefined;
}

type Route = NonNullable<ReturnType<typeof findRoute>>;

/** Throws if the request or the reply departs from GitHub's description. */
export function serveRest(
  route: Route,
  request: Asked,
  given: Pick<Call, "world" | "caller"> & Partial<Call>,
): Answer {
  const { url } = request;
  const parameters = { ...Object.fromEntries(url.searchParams), ...route.inPath };
  refuse("request", route.operation.requestProblems(parameters, given.body));

  const accept = request.headers.accept ?? "";
  const {
    status = 200,
    json,
    text,
    headers,
  } = run(route, { ...given, body: given.body ?? {}, url, accept, parameters });
  if (text !== undefined)
    return respond(request, status, text, { "content-type": `${accept}; charset=utf-8` });

  const { body, problems } = route.operation.reply(status, json);
  refuse("reply", problems);
  return respond(request, status, JSON.stringify(body), {
    "content-type": "application/json; charset=utf-8",
    ...headers,
  });
}

function refuse(part: string, problems: string[]): void {
  if (problems.length > 0) throw new Error(`the ${part} breaks the schema: ${problems.join("; ")}`);
}

function run({ handler, operation }: Route, call: Call): Reply {
  if (call.caller.isJwt && !operation.id.startsWith("apps/"))
    return new Refusal(401, "Bad credentials").reply;
  try {
    return handler(call);
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}

function respond(
  request: Asked,
  status: number,
  body: string | undefined,
  headers: Record<string, string>,
): Answer {
  if (request.method !== "GET" || status !== 200) return { status, headers, body };
  const etag = `W/"${createHash("sha1")
    .update(body ?? "")
    .digest("hex")}"`;
  if (request.headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
  return { status, headers: { ...headers, etag }, body };
}
