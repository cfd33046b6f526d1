import { type Answer, type Asked, jsonAnswer } from "../../exchange.ts";
import type { Token } from "../state.ts";
import type { World } from "../world.ts";
import { ciRoutes } from "./ci.ts";
import { commitRoutes } from "./commits.ts";
import { issueRoutes } from "./issues.ts";
import { mergeRequestRoutes } from "./merge-requests.ts";
import { mergeRoutes } from "./merges.ts";
import { noteRoutes } from "./notes.ts";
import { peopleRoutes } from "./people.ts";
import { projectRoutes } from "./projects.ts";
import { repositoryRoutes } from "./repository.ts";
import { reviewRoutes } from "./reviews.ts";
import { findProject, type Params, Refusal, Reply, refuse } from "./route.ts";
import { setUpRoutes } from "./set-up.ts";

const ROUTES = Object.entries({
  ...peopleRoutes,
  ...projectRoutes,
  ...setUpRoutes,
  ...repositoryRoutes,
  ...commitRoutes,
  ...ciRoutes,
  ...issueRoutes,
  ...mergeRequestRoutes,
  ...mergeRoutes,
  ...reviewRoutes,
  ...noteRoutes,
}).map(([operation, serve]) => ({
  operation,
  serve,
  // A slash that is not encoded ends a parameter.
  pattern: new RegExp(`^${operation.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`),
}));

const JOB_TOKEN_READS = /^GET \/projects\/:id\/(merge_requests(\/:iid(\/notes.*)?)?|repository\/files.*raw)$/;

export function findRoute(method: string, path: string) {
  const asked = `${method === "HEAD" ? "GET" : method} ${path}`;
  const route = ROUTES.find(({ pattern }) => pattern.test(asked));
  const parts = Object.entries(route?.pattern.exec(asked).groups ?? {});
  return (
    route && {
      ...route,
      inPath: Object.fromEntries(parts.map(([name, part]) => [name, decodeURIComponent(part)])),
    }
  );
}

/** As Rack reads `a[]=1` and `a[b]=1`. Of a name that is repeated without brackets, the last value counts. */
function formIn(fields: URLSearchParams): Params {
  const params: Params = {};
  for (const [name, value] of fields) {
    const keys = name.match(/[^[\]]+/g) ?? [];
    const last = keys.pop();
    const parent = keys.reduce(
      (outer, key) => Object.assign(outer, { [key]: outer[key] ?? {} })[key],
      params,
    );
    parent[last] = name.endsWith("[]") ? [...(parent[last] ?? []), value] : value;
  }
  return params;
}

export function paramsIn({ url, headers, body }: Asked): Params {
  const isJson = headers["content-type"]?.includes("json") && body.length > 0;
  return {
    ...formIn(url.searchParams),
    ...(isJson ? JSON.parse(String(body)) : formIn(new URLSearchParams(String(body)))),
  };
}

export function serveApi(
  world: World,
  { operation, serve, inPath }: ReturnType<typeof findRoute>,
  request: Asked,
  token: Token | undefined,
): Answer {
  if (!token || (token.isJob && !JOB_TOKEN_READS.test(operation))) refuse(401);
  const isRead = operation.startsWith("GET");
  if (!token.scopes.includes("api") && !(isRead && token.scopes.includes("read_api"))) {
    const error_description = "The request requires higher privileges than provided by the access token.";
    throw new Refusal(403, { error: "insufficient_scope", error_description, scope: "api read_api" });
  }
  const [{ user }, { method, url }] = [token, request];
  const project = operation.includes(" /projects/:id") ? findProject(world, user, inPath.id) : undefined;
  if (!isRead && project?.formerPaths.includes(inPath.id))
    refuse(405, "Non GET methods are not allowed for moved projects");
  if (!isRead && project?.settings.archived) refuse(403);
  const result = serve({ world, user, token, url, project, params: { ...paramsIn(request), ...inPath } });
  if (result === undefined) return { status: 204, headers: {} };
  const answer = result instanceof Reply ? result.answer : jsonAnswer(result, method === "POST" ? 201 : 200);
  return method === "HEAD" ? { ...answer, body: undefined } : answer;
}
