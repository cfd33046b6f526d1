import { type Answer, type Answerer, type Asked, answerOf, jsonAnswer, responseOf } from "../exchange.ts";
import { findProject, Refusal } from "./api/route.ts";
import { findRoute, paramsIn, serveApi } from "./api/serve.ts";
import { publishedDescription } from "./description.ts";
import { GitOverHttp } from "./git-http.ts";
import type { Token } from "./state.ts";
import { World } from "./world.ts";

/** `operation` is a route, such as `PUT /projects/:id/merge_requests/:iid/merge`, or `git`. */
export type LoggedRequest = {
  operation: string;
  method: string;
  path: string;
  isWrite: boolean;
  status: number;
};

/** Answers in the fake's place. It may call `proceed` to let the request through, before or after acting. */
type Interceptor = (proceed: () => Response) => Response | Promise<Response>;

export const failure = (status: number, message: string, headers?: Record<string, string>) =>
  responseOf(jsonAnswer({ message }, status, headers));

const GIT_PATH = /^\/(.+?)(?:\.git)?\/(?:info\/refs|git-upload-pack|git-receive-pack)$/;

/** A GitLab in memory. Whatever it does not know, or GitLab's description does not allow, is kept in `violations`. */
export class FakeGitLab {
  readonly world = new World();
  readonly requests: LoggedRequest[] = [];
  readonly violations: string[] = [];
  readonly #git = new GitOverHttp(this.world);
  readonly #interceptors: { operation: string; left: number; answer: Interceptor }[] = [];
  readonly #pathPrefix: string;

  constructor({ pathPrefix = "" } = {}) {
    this.#pathPrefix = pathPrefix;
  }

  /** Takes over the next `times` requests for an operation, or for any with `*`. */
  intercept(operation: string, answer: Interceptor, times = 1): void {
    this.#interceptors.push({ operation, answer, left: times });
  }

  /** Answers as the rate limiter does, which is in plain text. */
  throttle(operation: string, seconds: number, times = 1): void {
    const headers = () => ({
      "content-type": "text/plain",
      "retry-after": `${seconds}`,
      "ratelimit-name": "throttle_authenticated_api",
      "ratelimit-remaining": "0",
      "ratelimit-reset": `${Math.ceil(Date.now() / 1000) + seconds}`,
    });
    this.intercept(
      operation,
      () => new Response("Retry later\n", { status: 429, headers: headers() }),
      times,
    );
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const [url, headers] = [new URL(request.url), Object.fromEntries(request.headers)];
    const body = Buffer.from(await request.arrayBuffer());
    return responseOf(await this.answer({ method: request.method, url, headers, body }));
  };

  readonly answer: Answerer = async (request) => {
    const { method, url } = request;
    const { operation, serve } = this.#route(request);
    const proceed = () => this.#guarded(`${method} ${url.pathname}${url.search}`, serve);
    const isWrite = !["GET", "HEAD"].includes(method) && !url.pathname.endsWith("/git-upload-pack");
    const logged = { operation, method, path: url.pathname + url.search, isWrite, status: 0 };
    this.requests.push(logged);
    const interceptor = this.#interceptors.find(
      (one) => one.left > 0 && [operation, "*"].includes(one.operation),
    );
    if (interceptor) interceptor.left--;
    const reply = interceptor
      ? await answerOf(await interceptor.answer(() => responseOf(proceed())))
      : proceed();
    logged.status = reply.status;
    return reply;
  };

  stop(): void {
    this.#git.stop();
  }

  #route(request: Asked): { operation: string; serve(): Answer } {
    const { pathname } = request.url;
    const path = pathname.startsWith(this.#pathPrefix) ? pathname.slice(this.#pathPrefix.length) : "";
    const repository = GIT_PATH.exec(path)?.[1];
    if (repository) return { operation: "git", serve: () => this.#serveGit(request, repository) };
    const found = path.startsWith("/api/v4/") ? findRoute(request.method, path.slice(7)) : undefined;
    const serve = () => {
      if (!found) throw new Error("the fake has no such route");
      const { operation } = found;
      const note = (problems: string[] = []) =>
        this.violations.push(...problems.map((one) => `${operation}: ${one}`));
      note(publishedDescription()?.requestProblems(operation, paramsIn(request)));
      const answer = serveApi(this.world, found, request, this.#tokenIn(request));
      note(publishedDescription()?.replyProblems(operation, answer));
      return answer;
    };
    return { operation: found?.operation ?? "unknown", serve };
  }

  #tokenIn({ headers }: Asked): Token | undefined {
    const [, scheme, given = ""] = /^(Bearer|Basic) (.*)/.exec(headers.authorization ?? "") ?? [];
    const password =
      scheme === "Basic" ? Buffer.from(given, "base64").toString().replace(/^.*?:/, "") : given;
    return this.world.tokens.get(String(headers["private-token"] ?? headers["job-token"] ?? password));
  }

  #serveGit(request: Asked, path: string): Answer {
    const token = this.#tokenIn(request);
    if (!token || !request.headers.authorization?.startsWith("Basic "))
      return { status: 401, headers: { "www-authenticate": 'Basic realm="GitLab"' } };
    return this.#git.serve(request, findProject(this.world, token.user, path), token.user);
  }

  #guarded(what: string, serve: () => Answer): Answer {
    try {
      return serve();
    } catch (error) {
      if (error instanceof Refusal) return jsonAnswer(error.body, error.status);
      this.violations.push(`${what}: ${error.stack}`);
      return jsonAnswer({ error: String(error) }, 400);
    } finally {
      this.world.runJobs();
    }
  }
}
