import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { jsonAnswer } from "../support/exchange.ts";
import { aFolder } from "../support/git.ts";
import { Description } from "../support/gitlab/description.ts";
import { aGitLabProject } from "../support/gitlab/fixture.ts";
import { extractQuickActions } from "../support/gitlab/quick-actions.ts";

// A fake that lacked one of these traps would let a wrong driver pass.

async function withApi(options: Parameters<typeof aGitLabProject>[0] = {}) {
  const staged = await aGitLabProject(options);
  const { stage, fake, repo } = staged;
  const ask = (method: string, path: string, body?: object) =>
    fake.fetch(`${stage.url}/api/v4/projects/${encodeURIComponent(repo.slug)}/${path}`, {
      method,
      headers: { "private-token": repo.env().GITLAB_TOKEN, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
  return { ...staged, ask, get: async (path: string) => (await ask("GET", path)).json() };
}

test.each([
  ["/close", "", ["close"]],
  ["Fine.\n/MERGE \nThanks.", "Fine.\nThanks.", ["merge"]],
  ["\r/clo\rse", "", ["close"]],
  ["/reeve approve\n/closed\n /close", "/reeve approve\n/closed\n /close", []],
  ["```\n/close\n```\n\n> /close", "```\n/close\n```\n\n> /close", []],
  ["<details>\n\n/approve\n\n</details>", "<details>\n\n\n</details>", ["approve"]],
])("finds the quick actions in %j", (text, rest, names) => {
  expect(extractQuickActions(text)).toMatchObject({ rest, actions: names.map((name) => ({ name })) });
});

test("a quick action runs in an edited note, and one by Reeve fails the stage", async () => {
  const { ask, pr, stage, world } = await withApi();
  const { id } = await (await ask("POST", "merge_requests/1/notes", { body: "Hello." })).json();
  await ask("PUT", `merge_requests/1/notes/${id}`, { body: "Hello.\n/merge" });
  expect(await pr.view()).toMatchObject({ state: "merged", reeveComments: ["Hello."] });
  await expect(stage.stop()).rejects.toThrow("Reeve ran /merge");
  world.quickActions.length = 0;
});

test("issues have a series of their own, and lists come in pages of 20", async () => {
  const { repo, ask, get } = await withApi();
  for (let count = 0; count < 21; count++) await repo.openIssue({ confidential: count === 0 });
  const page = await ask("GET", "issues");
  expect(await page.json()).toHaveLength(20);
  expect(page.headers.get("link")).toContain('page=2&per_page=20>; rel="next"');
  expect(await get("issues?page=2")).toMatchObject([{ iid: 1, confidential: true }]);
});

test("a lone external status passes for CI, and cannot be pending twice", async () => {
  const { repo, pr, ask, get } = await withApi();
  await repo.protect("develop", { checks: ["ci"] });
  const post = async (state: string) =>
    (await ask("POST", `statuses/${(await pr.view()).head}`, { state })).status;
  expect(await get("merge_requests/1")).toMatchObject({ detailed_merge_status: "ci_must_pass" });
  expect([await post("pending"), await post("pending"), await post("success")]).toEqual([201, 400, 201]);
  const head_pipeline = { source: "external", status: "success" };
  expect(await get("merge_requests/1")).toMatchObject({ detailed_merge_status: "mergeable", head_pipeline });
  await pr.push({ "a.txt": "three\n" });
  expect(await get("merge_requests/1")).toMatchObject({
    detailed_merge_status: "ci_must_pass",
    head_pipeline,
  });
});

test("a rebase and the merge status come late, and approvals outlive them", async () => {
  const { repo, pr, ask, get } = await withApi();
  await pr.review("approve");
  const tip = await repo.commit("develop", { "b.txt": "new\n" });
  expect((await ask("PUT", "merge_requests/1/rebase")).status).toBe(202);
  const look = () => get("merge_requests/1?include_rebase_in_progress=true");
  expect([await look(), await look(), await look()]).toMatchObject([
    { rebase_in_progress: true },
    { rebase_in_progress: false, detailed_merge_status: "checking", diff_refs: { base_sha: tip } },
    { detailed_merge_status: "mergeable" },
  ]);
  expect((await get("merge_requests/1/approvals")).approved_by).toHaveLength(1);
});

test("a plain merge goes past a request for changes on Free, and past a merge train", async () => {
  const { repo, pr, ask } = await withApi();
  await pr.review("request-changes");
  expect((await ask("PUT", "merge_requests/1/merge")).status).toBe(200);
  repo.record.premium = { hasTrains: true };
  await repo.openPull({ files: { "b.txt": "new\n" } });
  expect((await ask("PUT", "merge_requests/2/merge")).status).toBe(200);
  expect(await repo.read("develop", "b.txt")).toBe("new\n");
});

test("a diff is collapsed, too large or left out", async () => {
  const files = { a: "a\n", b: `${"b".repeat(30_000)}\n`, c: `${"c".repeat(300_000)}\n` };
  const { get, world } = await withApi({ files: { ...files, d: "d\n".repeat(101) } });
  world.diffLimits.lines = 100;
  expect(await get("merge_requests/1/diffs")).toMatchObject([
    { diff: "@@ -0,0 +1 @@\n+a\n" },
    { diff: "", collapsed: true },
    { diff: "", too_large: true },
  ]);
  expect((await get("merge_requests/1")).changes_count).toBe("3+");
});

test("the real git fetches from it, and pushes where it may", async () => {
  const { stage, repo, pr } = await withApi({ base: { "a.txt": "one\n", "a/b.txt": "deep\n" } });
  const cwd = aFolder();
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) =>
    promisify(execFile)("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
      cwd,
      env,
    });
  await git("clone", `${stage.url.replace("//", "//oauth2:dummy@")}/${repo.slug}.git`, ".");
  await git("merge", "--no-ff", "--no-edit", (await pr.view()).head);
  await git("push", "origin", "HEAD:refs/heads/new");
  expect(await repo.read("new", "a.txt")).toBe("two\n");
  repo.record.protections.set("ma*", { push: 0, merge: 40 }).delete("main");
  await expect(git("push", "origin", "HEAD:main")).rejects.toThrow("protected branches");
});

test("what departs from an OpenAPI description is found", () => {
  const schema = { type: "array", items: { $ref: "#/components/schemas/Pet" } };
  const get = {
    parameters: [{ name: "page", in: "query", schema: { type: "integer" } }],
    responses: { 200: { content: { "application/json": { schema } } } },
  };
  const description = new Description({
    paths: { "/api/v4/owners/{owner_id}/pets": { get } },
    components: { schemas: { Pet: { type: "object", properties: { age: { type: "integer" } } } } },
  });
  const route = "GET /owners/:id/pets";
  const reply = (value: unknown, status = 200) => description.replyProblems(route, jsonAnswer(value, status));
  expect([
    ...description.requestProblems(route, { page: "2" }),
    ...reply([{ age: 1 }, { age: null }]),
  ]).toEqual([]);
  expect([
    ...description.requestProblems("GET /owners", {}),
    ...description.requestProblems(route, { page: "two", size: "1" }),
    ...reply([{ age: "1" }, { name: "Rex" }]),
    ...reply([], 201),
  ]).toEqual([
    "the description has no such operation",
    "request has the unknown field size",
    "request/page must be integer",
    "reply/age must be integer",
    "reply has the unknown field name",
    "the description has no status 201",
  ]);
});
