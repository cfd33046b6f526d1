import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { aProxy } from "../../../test/support/forward-proxy.ts";
import { listen } from "../../../test/support/github/server.ts";
import { fetchFor } from "./fetch.ts";

test("each redirect takes its own route, and nothing global changes", async () => {
  const usual = getGlobalDispatcher();
  const server = await listen(async ({ url, headers }) => {
    const next = new URL(url).searchParams.get("next");
    return next ? Response.redirect(next) : Response.json([...headers.keys()]);
  });
  onTestFinished(server.close);
  const { env, asked } = await aProxy({ "files.corp.test": server.url });
  const away = `http://files.corp.test/?next=${server.url}`;
  const response = await fetchFor(env)(`${server.url}/?next=${away}`, {
    headers: { authorization: "dummy" },
  });
  expect(await response.text()).not.toContain("authorization");
  expect(asked).toEqual([`GET ${away}`]);
  expect(getGlobalDispatcher()).toBe(usual);
});

test.each([
  ["https://git.corp.test", "me:wrong@", "407. Give it a valid login"],
  ["http://git.corp.test", "me:wrong@", "407. Give it a valid login"],
  ["https://other.corp.test", undefined, "403. Let it reach the host"],
  ["http://other.corp.test", undefined, "403. Let it reach the host"],
  ["https://git.corp.test", undefined, "other side closed"],
])("a proxy that fails %s is named, and asked once", async (address, login, reason) => {
  const { env, place, asked } = await aProxy({ "git.corp.test": null });
  const proxy = login ? login + place : env.HTTP_PROXY;
  const { cause } = await fetchFor({ http_proxy: proxy, https_proxy: proxy })(address).catch(
    (error) => error,
  );
  expect(cause.message).toMatch(
    new RegExp(`^through the proxy http://${place} \\(https?_proxy\\): .*${reason}`),
  );
  // So a model's call is known to have cost nothing.
  expect(cause.cause.code).toBe("ECONNREFUSED");
  expect(asked).toHaveLength(1);
});

test("a patient call outlasts the silence at which Node gives up", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  const waiting = [];
  const server = createServer((_request, response) => waiting.push(response)).listen(0, "127.0.0.1");
  onTestFinished(() => {
    setGlobalDispatcher(usual);
    server.close().closeAllConnections();
  });
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  const patient = fetchFor({}, { waitSeconds: 900 })(url);
  await once(server, "request");
  await expect(fetchFor({})(url)).rejects.toMatchObject({ cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
  waiting[0].end("late");
  expect(await (await patient).text()).toBe("late");
});
