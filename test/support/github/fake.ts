import { type Answer, type Answerer, type Asked, answerOf, jsonAnswer, responseOf } from "../exchange.ts";
import { callerOf } from "./auth.ts";
import { type Grants, lackedFor, refusalFor } from "./grants.ts";
import { serveGraphql } from "./graphql/serve.ts";
import { findRoute, serveRest } from "./rest/serve.ts";
import { World } from "./world.ts";

/** `operation` is an OpenAPI operation id, or `graphql`. */
export type LoggedRequest = {
  operation: string;
  method: string;
  path: string;
  isWrite: boolean;
  status: number;
};

/** Answers in the fake's place. It may call `proceed` to let the request through, before or after acting. */
type Interceptor = (proceed: () => Response) => Response | Promise<Response>;

const refusal = (status: number, message: string, headers?: Record<string, string>) =>
  jsonAnswer({ message }, status, headers);

export function failure(status: number, message: string, headers?: Record<string, string>): Response {
  return responseOf(refusal(status, message, headers));
}

/** A GitHub in memory. Whatever departs from GitHub's published schemas is kept in `violations`. */
export class FakeGitHub {
  readonly world = new World();
  readonly requests: LoggedRequest[] = [];
  readonly violations: string[] = [];
  /** Those of Reeve's credential. A classic token has none, and may do what its account may. */
  grants: Grants | undefined;
  readonly #interceptors: { operation: string; left: number; answer: Interceptor }[] = [];
  readonly #enterprise: boolean;

  constructor({ enterprise = false } = {}) {
    this.#enterprise = enterprise;
  }

  /** Takes over the next `times` requests for an operation, or for any with `*`. */
  intercept(operation: string, answer: Interceptor, times = 1): void {
    this.#interceptors.push({ operation, answer, left: times });
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const { method, url, headers } = request;
    const body = Buffer.from(await request.arrayBuffer());
    const reply = await this.#reply({
      method,
      url: new URL(url),
      headers: Object.fromEntries(headers),
      body,
    });
    return reply instanceof Response ? reply : responseOf(reply);
  };

  readonly answer: Answerer = async (request) => {
    const reply = await this.#reply(request);
    return reply instanceof Response ? answerOf(reply) : reply;
  };

  /** An interceptor's `Response` is left unread, since it may be a stream that breaks off or never ends. */
  async #reply(request: Asked): Promise<Answer | Response> {
    const { method } = request;
    const path = request.url.pathname;
    const text = request.body.toString();
    const { operation, serve } = this.#route(request, path, text);
    const proceed = () => this.#guarded(`${method} ${path}`, serve);

    const isWrite =
      operation === "graphql"
        ? /"query":\s*"\s*mutation/.test(text)
        : method !== "GET" && !operation.startsWith("apps/");
    const logged = { operation, method, path, isWrite, status: 0 };
    this.requests.push(logged);
    const interceptor = this.#interceptors.find(
      (one) => one.left > 0 && [operation, "*"].includes(one.operation),
    );
    if (interceptor) interceptor.left--;
    const reply = interceptor ? await interceptor.answer(() => responseOf(proceed())) : proceed();
    logged.status = reply.status;
    return reply;
  }

  #route(request: Asked, path: string, text: string): { operation: string; serve(): Answer } {
    const [restRoot, graphqlPath] = this.#enterprise ? ["/api/v3", "/api/graphql"] : ["", "/graphql"];
    const isGraphql = request.method === "POST" && path === graphqlPath;
    const route = path.startsWith(restRoot)
      ? findRoute(request.method, path.slice(restRoot.length))
      : undefined;
    const serve = () => {
      if (!route && !isGraphql) throw new Error("the fake has no such route");
      if (!request.headers["user-agent"]) return refusal(403, "A User-Agent header is required");
      const caller = callerOf(this.world, request.headers.authorization ?? null);
      if (!caller || (isGraphql && caller.isJwt)) return refusal(401, "Bad credentials");
      const context = { world: this.world, caller, grants: this.grants };
      const lacked = route && lackedFor(context, route.operation.id, request.method !== "GET");
      if (lacked) return refusal(403, refusalFor(context), { "x-accepted-github-permissions": lacked });
      const body = text === "" ? undefined : JSON.parse(text);
      return route
        ? serveRest(route, request, { ...context, body })
        : serveGraphql(context, body, this.#enterprise);
    };
    return { operation: isGraphql ? "graphql" : (route?.operation.id ?? "unknown"), serve };
  }

  #guarded(what: string, serve: () => Answer): Answer {
    try {
      return serve();
    } catch (error) {
      this.violations.push(`${what}: ${error.stack}`);
      return refusal(400, String(error));
    }
  }
}
