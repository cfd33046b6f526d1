import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { Client } from "../../src/adapters/forge/github/client.ts";
import { endpointsOf } from "../../src/adapters/forge/github/endpoints.ts";
import { createTransport } from "../../src/adapters/forge/github/transport.ts";
import { UsageError } from "../../src/domain/errors.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

test.each([
  ["https://api.github.com/", "https://api.github.com/graphql", "github.com", true],
  ["https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql", "acme.ghe.com", true],
  [
    "https://Git.Example.com:8443/api/v3/",
    "https://git.example.com:8443/api/graphql",
    "git.example.com:8443",
    false,
  ],
  ["https://api.example.com/api/v3", "https://api.example.com/api/graphql", "api.example.com", false],
])("the endpoints of %s", (apiUrl, graphql, host, pacesWrites) => {
  expect(endpointsOf(apiUrl)).toMatchObject({ graphql, host, pacesWrites });
});

describe("opening", () => {
  test("with a token takes one request", async () => {
    const { fake, forge } = await aGitHub();
    expect(fake.requests).toHaveLength(1);
    expect(forge).toMatchObject({ self: { login: "reeve-bot", isBot: false }, appId: undefined });
  });

  test("as an App mints one token for reads and writes", async () => {
    const { fake, forge, world, snapshot } = await aGitHub({ as: "app", enterprise: true });
    await forge.comments.create({ kind: "pull", number: 1 }, "Hello");
    expect(fake.requests.map(({ operation }) => operation)).toEqual([
      "apps/get-repo-installation",
      "apps/create-installation-access-token",
      "graphql",
      "issues/create-comment",
    ]);
    expect(forge).toMatchObject({
      self: { login: "reeve[bot]", isBot: true },
      appId: `${world.app("reeve").id}`,
    });
    expect((await snapshot()).comments[0].author).toEqual(forge.self);
  });

  test("with a workflow's token knows its bot, and is no App", async () => {
    const { world, open } = await aGitHub();
    const app = world.app("github-actions");
    world.tokens.set("workflow", { user: app.bot, app });
    expect(await open({ credentials: { token: "workflow\n" } })).toMatchObject({
      self: { id: `${app.bot.id}`, login: "github-actions[bot]", isBot: true },
      appId: undefined,
    });
  });

  test("takes a key on one line, and only the App's own key", async () => {
    const { repo, open } = await aGitHub({ as: "app" });
    const { REEVE_APP_ID: appId, REEVE_APP_PRIVATE_KEY: key } = repo.env();
    const withKey = (privateKey) => open({ credentials: { appId, privateKey } });
    const other = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
    expect((await withKey(key.replaceAll("\n", "\\n"))).appId).toBe(appId);
    await expect(withKey(other.export({ type: "pkcs8", format: "pem" }))).rejects.toThrow(
      /401.*belong to one App/,
    );
    await expect(withKey("key.pem")).rejects.toMatchObject({ place: "REEVE_APP_PRIVATE_KEY" });
    await expect(open({ credentials: { appId, privateKey: key }, name: "other" })).rejects.toThrow(
      /install the App/,
    );
  });

  test.each([
    [{ name: "other" }, "maintainer/other"],
    [{ apiUrl: "github.com" }, "GITHUB_API_URL"],
    [{ credentials: { token: "two\nlines" } }, "GITHUB_TOKEN"],
  ])("with %j is a usage error", async (changes, place) => {
    const { open } = await aGitHub();
    await expect(open(changes)).rejects.toMatchObject({ name: "UsageError", place });
  });
});

describe("failures", () => {
  test.each([99, 2 ** 31])("there is no pull request %i", async (number) => {
    const { forge } = await aGitHub();
    await expect(forge.pulls.snapshot(number)).rejects.toThrow(UsageError);
  });

  test("a read is retried after a 502", async () => {
    const { fake, snapshot } = await aGitHub();
    fake.intercept("graphql", () => failure(502, "Bad gateway"));
    expect((await snapshot()).pull.number).toBe(1);
  });

  test.each([
    ["a 502", () => failure(502, "Bad gateway")],
    ["a dropped connection", () => Promise.reject(new Error("reset"))],
  ])("a create is not sent again after %s", async (_name, fail) => {
    const { fake, forge, pr } = await aGitHub();
    fake.intercept("issues/create-comment", (proceed) => proceed() && fail());
    await expect(forge.comments.create({ kind: "pull", number: 1 }, "Once")).rejects.toMatchObject({
      transient: true,
    });
    expect((await pr.view()).reeveComments).toEqual(["Once"]);
  });

  test("a short rate limit is waited out", async () => {
    const { fake, forge, pr } = await aGitHub();
    fake.intercept("*", () =>
      failure(403, "You have exceeded a secondary rate limit", { "retry-after": "0" }),
    );
    await forge.comments.create({ kind: "pull", number: 1 }, "Once");
    expect((await pr.view()).reeveComments).toEqual(["Once"]);
  });

  const spent = {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": "1600",
    date: new Date(1_000_000).toUTCString(),
  };
  test.each([
    ["a stated wait", () => failure(429, "Slow down", { "retry-after": "120" }), 120_000],
    ["an unstated wait", () => failure(403, "You have exceeded a secondary rate limit"), 60_000],
    ["a spent quota", () => failure(403, "API rate limit exceeded", spent), 601_000],
    [
      "a 200",
      () => Response.json({ errors: [{ type: "RATE_LIMITED", message: "" }] }, { headers: spent }),
      601_000,
    ],
  ])("a long rate limit says when to come back: %s", async (_name, answer, retryAfterMs) => {
    const { fake, snapshot } = await aGitHub();
    fake.intercept("graphql", answer);
    await expect(snapshot()).rejects.toMatchObject({ name: "ServiceError", transient: true, retryAfterMs });
  });

  test("a missing permission is named", async () => {
    const { forge, repo, world } = await aGitHub();
    repo.record.access.delete(world.user("reeve-bot"));
    await expect(forge.pulls.close(1)).rejects.toMatchObject({
      transient: false,
      message: expect.stringContaining("Give the token or App the permission pull_requests=write."),
    });
  });

  test("a page that is not from GitHub is no empty list", async () => {
    const { fake, forge } = await aGitHub();
    fake.intercept("*", () => new Response("<h1>Sign in</h1>"));
    await expect(forge.pulls.listOpen()).rejects.toThrow(/not in the expected form/);
  });
});

describe("the transport", () => {
  test("a paced write goes through, and its long rate limit is not slept on", async () => {
    const { fake, stage, pr } = await aGitHub();
    const endpoints = { ...endpointsOf(stage.url), pacesWrites: true };
    const client = new Client(
      { endpoints, fetch, owner: "maintainer", name: "project-1" },
      { auth: "dummy" },
    );
    const close = () => client.write("PATCH /repos/{owner}/{repo}/pulls/1", { state: "closed" });
    fake.intercept("*", () => failure(403, "You have exceeded a secondary rate limit"));
    await expect(close()).rejects.toMatchObject({ retryAfterMs: 60_000 });
    await close();
    expect(pr.record.state).toBe("closed");
  });

  test("a repeated read costs a 304, and still sees a change", async () => {
    const { fake, forge, repo, world } = await aGitHub();
    const writer = world.user("writer");
    const ask = () => forge.people.permission({ ...writer, id: `${writer.id}` });
    expect([await ask(), await ask()]).toEqual(["write", "write"]);
    repo.record.access.delete(writer);
    expect(await ask()).toBe("read");
    expect(fake.requests.slice(-3).map(({ status }) => status)).toEqual([200, 304, 200]);
  });

  test("forgets the oldest replies, and gives every request a time-out", async () => {
    const sent = [];
    const send = createTransport(async (_url, init) => {
      sent.push(init);
      return new Response(new Uint8Array(3 * 2 ** 20), { headers: { etag: "x" } });
    });
    for (const page of [1, 2, 3, 4, 5, 6, 6, 1]) await send(`http://127.0.0.1/${page}`, { method: "GET" });
    expect(sent.slice(-2).map(({ headers }) => headers.has("if-none-match"))).toEqual([true, false]);
    expect(sent.every(({ signal }) => signal instanceof AbortSignal)).toBe(true);
  });

  test("a body that breaks off is not an empty one", async () => {
    const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) });
    const send = createTransport(async () => new Response(broken));
    await expect(send("http://127.0.0.1/", { method: "GET" })).rejects.toThrow("reset");
  });
});
