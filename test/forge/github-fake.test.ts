import { expect, test } from "vitest";
import { aGitHub } from "../support/github/fixture.ts";
import { Operation } from "../support/github/rest/operations.ts";
import { startGitHubStage } from "../support/github/stage.ts";

const REPO = "/repos/maintainer/project-1";

function send(stage, route, body, token = "dummy") {
  const [method, path] = route.split(" ");
  const headers = { authorization: `token ${token}`, "user-agent": "test" };
  return stage.fake.fetch(stage.url + path, { method, headers, body: JSON.stringify(body) });
}

test.each([
  ["an unknown route", `GET ${REPO}/nothing`, undefined, /no such route/],
  ["an unknown parameter", `GET ${REPO}/labels?limit=5`, undefined, /unknown parameter limit/],
  ["a wrong value", `POST ${REPO}/statuses/abc`, { state: "green" }, /allowed values/],
  ["a misspelt field", `PUT ${REPO}/pulls/1/merge`, { head_sha: "abc" }, /head_sha/],
  [
    "a field outside the GraphQL schema",
    "POST /graphql",
    { query: "{ viewer { nick } }" },
    /Cannot query field/,
  ],
  [
    "a field that the fake lacks",
    "POST /graphql",
    { query: "{ viewer { bio } }" },
    /does not serve User.bio/,
  ],
])("%s fails the test", async (_name, route, body, complaint) => {
  const stage = await startGitHubStage();
  await stage.createRepository();
  await send(stage, route, body);
  await expect(stage.stop()).rejects.toThrow(complaint);
});

test.each([
  [200, { id: "one" }, /must be integer/],
  [200, { colour: "red" }, /unknown field colour/],
  [418, {}, /no status 418/],
])("a reply of %i %j is caught", (status, body, complaint) => {
  expect(new Operation("issues/get-label").reply(status, body).problems.join()).toMatch(complaint);
});

test.each([
  ["token", 200],
  ["app", 405],
])("a merge past classic protection, as %s, gets %i", async (as, status) => {
  const { stage, repo, world } = await aGitHub({ as });
  await repo.protect("develop", { approvals: 1 });
  const [token] = world.tokens.keys();
  expect((await send(stage, `PUT ${REPO}/pulls/1/merge`, {}, token)).status).toBe(status);
});

test("only an App makes check runs, and only a person is a user", async () => {
  const { stage, pr, world } = await aGitHub();
  const app = world.app("other");
  world.tokens.set("installed", { user: app.bot, app });
  const run = { name: "test", head_sha: pr.record.head.sha };
  expect((await send(stage, `POST ${REPO}/check-runs`, run)).status).toBe(403);
  expect((await send(stage, "GET /user", undefined, "installed")).status).toBe(403);
  expect(await (await send(stage, "GET /user")).json()).toMatchObject({ login: "reeve-bot" });
});
