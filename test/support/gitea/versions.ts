import { json } from "node:stream/consumers";
import type { Interference } from "./proxy.ts";
import type { GiteaStage } from "./stage.ts";
import { submitForm } from "./web.ts";

/** Makes Gitea 1.25 act as the source of a later version says. The web forms run the code that the new routes do. */
export function asGitea(version: "1.26" | "1.27", { url, cast }: GiteaStage): Interference {
  return async (request, response) => {
    const address = new URL(request.url, url);
    const [, slug, route = ""] = /\/repos\/([^/]+\/[^/]+)\/(.*)/.exec(address.pathname) ?? [];
    if (route.endsWith("/timeline") && !address.searchParams.has("page")) {
      address.searchParams.set("page", "1");
      request.url = address.pathname + address.search;
    }
    const [, resolved] = /^pulls\/comments\/(\d+)\/resolve$/.exec(route) ?? [];
    if (resolved) {
      const form = { origin: "timeline", action: "Resolve", comment_id: resolved };
      await submitForm(url, "reeve-bot", `/${slug}/issues/resolve_conversation`, form);
      return response.writeHead(204).end();
    }
    const [, pull, id] = /^(pulls\/\d+)\/comments\/(\d+)\/replies$/.exec(route) ?? [];
    if (!pull || version === "1.26") return false;
    const reviews = `/repos/${slug}/${pull}/reviews`;
    const comments = await Promise.all(
      (await cast.reeve.list(reviews)).map((one) => cast.reeve.call("GET", `${reviews}/${one.id}/comments`)),
    );
    const parent = comments.flat().find((one) => String(one.id) === id);
    await submitForm(url, "reeve-bot", `/${slug}/${pull}/files/reviews/comments`, {
      origin: "timeline",
      reply: String(parent.pull_request_review_id),
      path: parent.path,
      side: "proposed",
      line: String(parent.position),
      content: ((await json(request)) as { body: string }).body,
      single_review: "true",
    });
    return response.writeHead(201).end();
  };
}

/** Changes the real replies to the reads whose address matches. */
export function rewriting({ cast }: GiteaStage, pattern: RegExp, change): Interference {
  return async (request, response) => {
    if (!pattern.test(request.url)) return false;
    const reply = await cast.reeve.request("GET", request.url.replace("/git/api/v1", ""));
    const total = reply.headers.get("x-total-count");
    const body = change(await reply.json());
    return response
      .writeHead(reply.status, total ? { "x-total-count": total } : {})
      .end(JSON.stringify(body));
  };
}
