import { Hono } from "hono";
import { expect, test } from "vitest";
import { guard } from "./guard.ts";

const token = "open:sésame";
const basic = (pair) => `Basic ${Buffer.from(pair).toString("base64")}`;

function ask(exposure, headers = {}, path = "/") {
  return new Hono()
    .use(guard({ token: undefined, isLoopback: true, hasWebhookSecret: false, ...exposure }))
    .get("/", (c) => c.text("the page"))
    .request(path, { headers: { Host: "localhost:3000", ...headers } });
}

test.each([
  ["a Bearer token", `Bearer ${token}`, 200],
  ["in any letter case", `bearer ${token}`, 200],
  ["a password, with any user", basic(`anyone:${token}`), 200],
  ["or with none", basic(`:${token}`), 200],
  ["nothing", "", 401],
  ["an empty token", "Bearer ", 401],
  ["a part of the token", "Bearer open", 401],
  ["more than the token", `Bearer ${token}!`, 401],
  ["a wrong password", basic("anyone:wrong"), 401],
  ["another scheme", `Digest ${token}`, 401],
])("with a token set, %s", async (_name, Authorization, status) => {
  for (const isLoopback of [true, false]) {
    const response = await ask({ token, isLoopback }, { Authorization, Host: "reeve.example" });
    expect(response.status).toBe(status);
    expect(response.headers.has("WWW-Authenticate")).toBe(status === 401);
  }
});

test("a token in the address lets nobody in", async () => {
  expect((await ask({ token: "sesame" }, {}, "/?token=sesame&access_token=sesame")).status).toBe(401);
});

test.each([
  ["it is bound to every address", { isLoopback: false }],
  ["it takes webhooks", { hasWebhookSecret: true }],
  ["the token is blank", { isLoopback: false, token: " " }],
])("it refuses, and says how to set a token, when %s", async (_name, exposure) => {
  const response = await ask(exposure, { Authorization: "Bearer " });
  expect(response.status).toBe(403);
  expect(await response.text()).toContain("Set REEVE_DASHBOARD_TOKEN");
});

test.each([
  ["localhost", 200],
  ["LOCALHOST:3000", 200],
  ["127.0.0.1:3000", 200],
  ["[::1]:3000", 200],
  ["", 403],
  ["rebound.example:3000", 403],
  ["localhost.rebound.example", 403],
  ["127.0.0.1.rebound.example", 403],
  ["localhost:3000@rebound.example", 403],
])("on loopback with no token, the Host %j gives %i", async (Host, status) => {
  expect((await ask({}, { Host })).status).toBe(status);
});

test.each(["Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"])(
  "with no token, a request that a proxy marked with %s is refused, whatever its Host",
  async (header) => {
    expect((await ask({}, { [header]: "localhost" })).status).toBe(403);
    expect((await ask({ token }, { [header]: "localhost", Authorization: `Bearer ${token}` })).status).toBe(
      200,
    );
  },
);
