import { expect, test } from "vitest";
import { inspectGitea } from "../../src/adapters/forge/gitea/inspect.ts";
import { openGitea } from "../../src/adapters/forge/gitea/open.ts";
import { createUser } from "../support/gitea/api.ts";
import { migrate } from "../support/gitea/migration.ts";
import { startProxy } from "../support/gitea/proxy.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea({ onAccessToken: true });
const lasting = (words) => ({
  name: "ServiceError",
  transient: false,
  message: expect.stringMatching(words),
});

test("the address may have a sub-path, a trailing slash or the API's path", async () => {
  const { stage, address, forge } = await setUp();
  const { url } = await startProxy(stage.url);
  for (const ending of ["", "/", "/api/v1", "/api/v1/"]) {
    const opened = await openGitea({ ...address, url: url + ending, name: address.name.toUpperCase() });
    expect(opened.repository).toEqual(forge.repository);
  }
});

test("each mistake in the set-up names its cure", async () => {
  const { stage, address } = await setUp();
  const narrow = await createUser(stage.server, "narrow", ["read:issue"]);
  const unknown = "0".repeat(40);
  for (const [mistake, error] of [
    [{ url: "gitea.example.com" }, { name: "UsageError", place: "GITEA_URL" }],
    [{ url: `${stage.url}/elsewhere` }, { name: "UsageError", place: "GITEA_URL" }],
    [{ name: "absent" }, { name: "UsageError", place: "maintainer/absent" }],
    [{ token: "two\nlines" }, { name: "UsageError", place: "GITEA_TOKEN" }],
    [{ token: unknown }, lasting(/401\. Set GITEA_TOKEN/)],
    [{ token: narrow.token }, lasting(/the scopes write:repository/)],
  ]) {
    await expect(openGitea({ ...address, ...mistake })).rejects.toMatchObject(error);
  }
});

test("without admin, permissions are an error and protection is unknown", async () => {
  const { repo, forge, api, look } = await setUp();
  await repo.protect("develop", { checks: ["build"] });
  await api("PUT", "/collaborators/reeve-bot", { permission: "write" });
  const snapshot = await look();
  expect(snapshot).toMatchObject({ requiredChecks: [{ name: "build" }], protection: "unknown" });
  await expect(forge.people.permission(snapshot.pull.author)).rejects.toMatchObject(lasting(/administrator/));
});

test("a permission follows the account, not its login", async () => {
  const { forge, look } = await setUp();
  const { author } = (await look()).pull;
  expect(await forge.people.permission({ ...author, login: "maintainer" })).toBe("write");
  expect(await forge.people.permission({ id: "-2", login: "gitea-actions", isBot: true })).toBe("none");
});

test("a deleted account is nobody", async () => {
  const { stage, repo, pull, look } = await setUp();
  const leaver = await createUser(stage.server, "leaver");
  await leaver.call("POST", `/repos/${repo.slug}/issues/${pull.number}/comments`, { body: "Bye." });
  const headers = { authorization: `token ${stage.server.adminToken}` };
  await fetch(`${stage.url}/api/v1/admin/users/leaver`, { method: "DELETE", headers });
  expect((await look()).comments).toMatchObject([{ body: "Bye.", author: null }]);
});

test("what was migrated is by nobody, though Gitea credits it to the admin who ran the migration", async () => {
  const { stage, repo, address } = await setUp();
  await migrate(stage, repo.slug, "migrated");
  const asMaintainer = (method, path, body) =>
    stage.cast.maintainer.call(method, `/repos/maintainer/migrated/${path}`, body);
  expect((await asMaintainer("GET", "pulls/2/reviews"))[0].user.login).toBe("site-admin");
  await asMaintainer("POST", "issues/2/comments", { body: "Written here." });

  const forge = await openGitea({ ...address, name: "migrated" });
  const [issue, pull] = [await forge.issues.snapshot(1), await forge.pulls.snapshot(2)];
  const authorsOf = (...lists) => lists.flat().map(({ author }) => author?.login ?? null);
  expect(authorsOf(issue.issue, issue.comments, await forge.issues.listOpen())).toEqual([null, null, null]);
  expect(authorsOf(pull.pull, pull.reviews, await forge.pulls.listOpen())).toEqual([null, null, null]);
  expect(authorsOf(pull.threads[0].comments, pull.comments)).toEqual([null, null, "maintainer"]);
});

test("a proxy's rate limit says when to come back, and is not passed off as unknown checks", async () => {
  const { pull, through } = await setUp();
  const dated = { date: new Date(10_000).toUTCString(), "retry-after": new Date(100_000).toUTCString() };
  for (const [status, headers, retryAfterMs] of [
    [429, {}, 60_000],
    [429, dated, 90_000],
    [503, { "retry-after": "30" }, 30_000],
  ]) {
    const { forge, seen } = await through(
      ({ url }, response) => url.includes("/statuses") && response.writeHead(status, headers).end(),
    );
    await expect(forge.pulls.snapshot(pull.number)).rejects.toMatchObject({ transient: true, retryAfterMs });
    expect(seen.filter((call) => call.includes("/statuses"))).toHaveLength(1);
  }
});

test("a read is tried again after a 5xx, and a create is not", async () => {
  const { pull, through } = await setUp();
  let failures = 0;
  const { forge, seen } = await through((_, response) => failures-- > 0 && response.writeHead(502).end());
  failures = 2;
  expect(await forge.pulls.listOpen()).toHaveLength(1);
  failures = 1;
  await expect(forge.comments.create({ kind: "pull", number: pull.number }, "Once.")).rejects.toMatchObject({
    transient: true,
  });
  expect(seen.filter((call) => call.startsWith("POST"))).toHaveLength(1);
});

test("forbidden statuses are unknown, not an empty list, and an outage fails the look", async () => {
  const { pull, through } = await setUp();
  let status = 403;
  const { forge } = await through(
    ({ url }, response) => url.includes("/statuses") && response.writeHead(status).end(),
  );
  expect((await forge.pulls.snapshot(pull.number)).checks).toBeUndefined();
  status = 500;
  await expect(forge.pulls.snapshot(pull.number)).rejects.toMatchObject({ transient: true });
});

test("a redirect to another origin is not followed", async () => {
  const { stage, through } = await setUp();
  const other = await startProxy(stage.url);
  const opening = through((_, response) => response.writeHead(307, { location: other.url }).end());
  await expect(opening).rejects.toMatchObject(lasting(/Set GITEA_URL/));
  expect(other.seen).toEqual([]);
});

test("a write follows the repository to its new name", async () => {
  const { forge, pull, api, look } = await setUp();
  await api("PATCH", "", { name: "renamed" });
  await forge.comments.create({ kind: "pull", number: pull.number }, "Still here.");
  expect((await look()).comments).toMatchObject([{ body: "Still here." }]);
});

test("an organisation's label is used, not copied", async () => {
  const { stage, pull, address, api } = await setUp();
  const { maintainer } = stage.cast;
  await maintainer.call("POST", "/orgs", { username: "team" });
  const shared = await maintainer.call("POST", "/orgs/team/labels", { name: "Bug", color: "ff0000" });
  await api("POST", "/transfer", { new_owner: "team" });
  const forge = await openGitea(address);
  await forge.labels.add({ kind: "pull", number: pull.number }, [
    { name: "bug", color: "00ff00", description: "" },
  ]);
  const labels = await maintainer.call("GET", `/repos/team/${address.name}/issues/${pull.number}/labels`);
  expect(labels).toMatchObject([{ id: shared.id }]);
});

test("an inspection reads the settings, and tells what a token lacks", async () => {
  const { stage, repo, address, api } = await setUp();
  await repo.protect("develop", { checks: ["build"], approvals: 2 });
  await api("PATCH", "", { has_pull_requests: true, allow_rebase: false });
  const inspection = await inspectGitea(address);
  expect(await inspection.access()).toMatchObject({ lacks: [], mergeMethods: ["squash", "merge"] });
  expect(await inspection.branches()).toEqual(expect.arrayContaining(["main", "develop"]));
  expect(await inspection.requirements("develop")).toEqual({ checks: [{ name: "build" }], approvals: 2 });
  expect(await inspection.requirements("main")).toEqual({ checks: [], approvals: 0 });

  const { token } = await createUser(stage.server, "reader", ["read:user", "read:repository"]);
  const { lacks } = await (await inspectGitea({ ...address, token })).access();
  expect(lacks.map(({ problem }) => problem).join()).toMatch(/no admin.*write:issue.*read:organization/);
});
