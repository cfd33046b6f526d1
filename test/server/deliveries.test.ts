import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_DELIVERY_BYTES } from "../../src/hosts/server/webhook.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { until } from "../support/gitea/until.ts";
import { signed, startServer, WEBHOOK_SECRET } from "../support/serve.ts";

/** It has no model and no token, and its forge is a closed port. */
function aBareSetting(env = {}) {
  const cwd = aFolder();
  return {
    cwd,
    env: { PATH: cwd, GITHUB_API_URL: "http://127.0.0.1:9", REEVE_STORE: join(cwd, "db"), ...env },
  };
}
const HOOKED = { REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET };
const EVENT = { "x-github-event": "pull_request" };
const BODY = JSON.stringify({
  repository: { full_name: "acme/widgets" },
  pull_request: { number: 1, title: "é" },
});
const TOO_LARGE = BODY + " ".repeat(MAX_DELIVERY_BYTES + 1 - Buffer.byteLength(BODY));

test("only a delivery that is signed, small and about something is queued", async () => {
  const { post, metric, logs } = await startServer([], aBareSetting(HOOKED));
  const form = new URLSearchParams({ payload: BODY }).toString();
  const cases: [string, string, Record<string, string>, number][] = [
    ["signed", BODY, signed(BODY), 202],
    ["as a form", form, signed(form), 202],
    ["as large as may be", TOO_LARGE.slice(0, -1), signed(TOO_LARGE.slice(0, -1)), 202],
    ["unsigned", BODY, {}, 401],
    ["by another secret", BODY, signed(BODY, "other"), 401],
    ["changed", `${BODY} `, signed(BODY), 401],
    ["with half a signature", BODY, { "x-hub-signature-256": "sha256=abcd" }, 401],
    ["not JSON, and badly signed", "{", signed(BODY), 401],
    ["not JSON", "{", signed("{"), 400],
    ["about nothing", "null", signed("null"), 200],
    ["from a Gitea that is not set up", BODY, { ...signed(BODY), "x-gitea-event": "pull_request" }, 200],
    ["too large", TOO_LARGE, signed(TOO_LARGE), 413],
  ];
  for (const [name, body, headers, status] of cases)
    expect(await post(body, { ...EVENT, ...headers }), name).toBe(status);
  expect(await metric(/deliveries_total{result="unsigned"/)).toBe(5);
  await until("the missing token is told of", () => JSON.stringify(logs).includes("there is no token"));
});

test("a refused delivery that never ends gets its answer, and is then cut off", async () => {
  const { url } = await startServer([], aBareSetting(HOOKED));
  const headers = { ...EVENT, "content-length": MAX_DELIVERY_BYTES + 1 };
  const sent = request(`${url}/webhook?from=test`, { method: "POST", headers }).on("error", () => {});
  const trickle = setInterval(() => sent.write(" "), 20).unref();
  const [response] = await once(sent, "response");
  expect(response.statusCode).toBe(413);
  await new Promise((closed) => response.socket.once("close", closed));
  clearInterval(trickle);
});

test("the size limit holds for a body that does not state its length", async () => {
  const { url } = await startServer([], aBareSetting(HOOKED));
  const body = new Blob([TOO_LARGE]).stream();
  const headers = { ...EVENT, ...signed(TOO_LARGE) };
  expect((await fetch(`${url}/webhook`, { method: "POST", body, headers, duplex: "half" })).status).toBe(413);
});

test("a delivery that breaks off is counted, and logs nothing", async () => {
  const { url, logs, metric } = await startServer([], aBareSetting(HOOKED));
  const headers = { ...EVENT, ...signed(BODY), "content-length": 1000, expect: "100-continue" };
  const upload = request(`${url}/webhook`, { method: "POST", headers }).on("error", () => {});
  upload.on("continue", () => upload.destroy());
  await until("it has ended", async () => logs.length > 1 || (await metric(/deliveries_total/)) > 0);
  expect(logs.slice(1)).toEqual([]);
});

test.each([{}, { REEVE_WEBHOOK_SECRET: " " }])("with %j, it runs and refuses every delivery", async (env) => {
  const { url, post, stop } = await startServer([], aBareSetting(env));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const secret of ["", " "]) expect(await post(BODY, { ...EVENT, ...signed(BODY, secret) })).toBe(401);
  expect(await (await fetch(`${url}/healthz`)).json()).toEqual({ status: "ok" });
  expect((await fetch(url)).status).toBe(200);
  expect((await stop()).code).toBe(0);
});

test("with repositories listed, a delivery cannot add another", async () => {
  const { deliver } = await startServer(["acme/widgets"], aBareSetting(HOOKED));
  expect(await deliver("pull_request", "ACME/Widgets", { pull_request: { number: 1 } })).toBe(202);
  expect(await deliver("pull_request", "acme/gears", { pull_request: { number: 1 } })).toBe(200);
});

test("a port that is taken is a usage error", async () => {
  const { url } = await startServer([], aBareSetting());
  const { code, stderr } = await reeve(["serve", "--port", new URL(url).port], aBareSetting());
  expect([code, stderr]).toEqual([2, expect.stringContaining("Choose another --port")]);
});
