import { join } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { aDashboard, aWatchedStory, HOSTILE_TITLE } from "../support/dashboard.ts";
import { aFolder } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { triaged } from "../support/issue-answers.ts";
import { A_TOKEN } from "../support/secrets.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

/** No server runs here, so nothing is ever all clear. */
const NOTHING_LISTED = "Not known to be clear";
const SECTIONS = ["/", "/pulls", "/issues", "/train", "/lessons", "/contributors", "/spend"];

test("an empty store gives helpful pages, which can only be read", async () => {
  const { app, read } = aDashboard(join(aFolder(), "reeve.db"));
  expect(await read("/")).toContain("reeve serve OWNER/NAME");
  for (const path of SECTIONS) {
    const { status, headers } = await app.request(path);
    expect(status).toBe(200);
    expect(headers.get("Content-Security-Policy")).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/);
    expect(headers.get("Cache-Control")).toBe("no-store");
    expect((await app.request(path, { method: "POST" })).status).toBe(404);
  }
  for (const path of ["/pulls/7", "/issues/7?repo=a/1", "/spend?repo=a/1"])
    expect((await app.request(path)).status).toBe(404);
});

test("a stranger's pull request needs a person until it is admitted, and is followed to its merge", async () => {
  const { greenPull, run, read, pageOf, store, scope } = await aWatchedStory(stage);
  const pull = await greenPull({ by: "stranger" });
  await pull.setCheck("lint", "failure");
  await run();
  expect(await read("/")).toMatch(/1 item is waiting.*Admit Fix the width.*To do: .*comment \/reeve review/);

  await pull.comment("/reeve review");
  await run();
  expect(await read("/")).toContain(NOTHING_LISTED);
  expect(await read("/pulls")).toMatch(
    /Blocked Fix the width.*1 condition unmet.*P0 lint: .*Fix lint, or run it again/,
  );

  const versions = async () => (await store.list(scope)).entries.map(({ key, version }) => [key, version]);
  const before = await versions();
  await run();
  expect(await versions()).toEqual(before);

  await pull.setCheck("lint", "success");
  await run();
  expect(await read("/pulls")).toContain("None is open");
  expect(await read(pageOf("pulls", pull))).toMatch(
    /Merged Verdict: approve\..*Merge \w+ \(squash\) Every condition holds.*tokens in, .* out · \$0\.\d+/,
  );
  expect(await read("/contributors")).toMatch(/stranger .* 1 merged, 0 closed 5\d\.\d Neutral/);
  expect(await read("/spend")).toMatch(/Today \$0\.\d*[1-9].* Model calls [1-9]/);
});

test("what only a maintainer can lift is listed, and leaves the list when it ends", async () => {
  const { greenPull, run, read, pageOf } = await aWatchedStory(stage, "mode: assist\nmerge: {maxFiles: 1}");
  const large = await greenPull({ title: "Fix two things" });
  const ready = await greenPull({ title: "Mend the guide", files: { "guide.md": "Mended.\n" } });
  await greenPull({ title: "Not yet", files: { "other.md": "Soon.\n" }, draft: true });
  await run();
  expect(await read("/")).toMatch(
    /2 items are waiting.*Decide Fix two things.*merge\.maxFiles\. To do: .*\/reeve approve.*Merge Mend the guide/,
  );

  await large.close();
  await ready.comment("/reeve hold");
  await run();
  expect(await read("/")).toContain(NOTHING_LISTED);
  expect(await read(pageOf("pulls", large))).toContain("Closed Verdict: approve.");
});

test("a conversation needs a person from its hand-over until one answers or closes it", async () => {
  const { repository, model, run, read, pageOf } = await aWatchedStory(stage);
  model.next(triaged({ vulnerability: true }));
  const report = await repository.openIssue({ title: "The login can be skipped" });
  await run();
  const issue = await repository.openIssue({ title: "It is too wide", body: "On my screen." });
  await run();
  expect(await read("/issues")).toContain("Their turn It is too wide");

  await issue.comment("Can I talk to a human please?");
  await run();
  expect(await read("/")).toMatch(
    /Security The login can be skipped.*Handed over It is too wide.*The creator asks for a person/,
  );

  await issue.close();
  await report.comment("Let us move this to an advisory.", "maintainer");
  await run();
  expect(await read("/")).toContain(NOTHING_LISTED);
  expect(await read(pageOf("issues", issue))).toMatch(
    /The issue is closed.*Reply The creator asks for a person/,
  );
});

test("in shadow mode, a report of a vulnerability still reaches a person", async () => {
  const { repository, model, run, read, pageOf } = await aWatchedStory(stage, "mode: shadow");
  model.next(triaged({ vulnerability: true }));
  await repository.openIssue({ title: "The login can be skipped" });
  await run();
  expect(await read("/")).toContain("Security The login can be skipped");

  const issue = await repository.openIssue({ title: "It is too wide" });
  await run();
  const page = await read(pageOf("issues", issue));
  expect(page).toMatch(/Left to you.*does not let it be sent.*Reply Not sent It was owed a first reply/);
  expect(page).not.toContain("not answered it yet");
  expect(await read("/pulls")).toMatch(/What P0 to P3 mean P0 A conflict/);
});

test("a stranger's words stay text, with secrets masked and hidden characters shown", async () => {
  const { greenPull, repository, run, source, pageOf, store, scope } = await aWatchedStory(stage);
  const pull = await greenPull({ by: "stranger", title: HOSTILE_TITLE });
  await pull.setCheck(HOSTILE_TITLE, "failure");
  const issue = await repository.openIssue({ title: HOSTILE_TITLE });
  await run();
  const { key, value, version } = await store.get(`${scope}/pulls/${pull.number}`);
  await store.put(
    key,
    { ...value, overview: { ...value.overview, url: "javascript:void(0)//https://" } },
    version,
  );

  for (const path of ["/", "/pulls", "/issues", pageOf("pulls", pull), pageOf("issues", issue)]) {
    const page = await source(path);
    expect(page).toMatch(/&lt;script&gt;.*&lt;U\+202E&gt;esrever \[masked\]/);
    expect(page).not.toMatch(/<script|<img src=x|\u202E|javascript:/);
    expect(page).not.toContain(A_TOKEN);
  }
});

test("1,000 pull requests in two repositories are paged, and damaged records are named and left out", async () => {
  const { greenPull, run, read, source, store, scope, env } = await aWatchedStory(stage);
  const pull = await greenPull({ by: "stranger" });
  await run();
  const { value } = await store.get(`${scope}/pulls/${pull.number}`);
  const pulls = Array.from({ length: 1_002 }, (_, index) => index + 1);
  const { value: known } = await store.get(`${scope}/repository`);
  await store.put("forge.example/1/repository", { ...known, slug: "acme/large" }, undefined);
  await store.put("forge.example/1/open-pulls/0", { format: 1, numbers: pulls }, undefined);
  for (const number of pulls) await store.put(`forge.example/1/pulls/${number}`, value, undefined);
  await store.put("forge.example/1/pulls/1", { ...value, format: 2 }, 1);
  const today = new Date().toISOString().slice(0, 10);
  for (const key of ["issues/5", "trust/account/5", `spend/${today}`])
    await store.put(`forge.example/1/${key}`, { format: 1 }, undefined);
  const database = new Database(env.REEVE_STORE);
  database.exec(
    "update documents set value = '{\"cut' where key like 'forge.example/1/pulls/2' or key like '%/issues/5'",
  );
  database.close();

  expect(await read("/pulls")).toMatch(
    /2 records could not be read.*1,001 open pull requests.*Page 1 of 67 Next/,
  );
  expect((await source("/?page=2")).match(/<h3>/g)).toHaveLength(8);
  expect(await read("/pulls?repo=forge.example/1&page=99")).toMatch(/1,000 open.*Previous Page 67 of 67/);
  expect(await read(`/pulls?repo=${scope}&page=x`)).toContain("1 open pull request ");
  for (const path of ["/issues", "/contributors", "/spend"])
    expect(await read(path)).toContain("1 record could not be read");
});

test("a store that fails is said to, and never looks like an empty one", async () => {
  const { app, store, read } = aDashboard(join(aFolder(), "reeve.db"));
  store.list = () => Promise.reject(new Error(`No answer to ${A_TOKEN}`));
  expect((await app.request("/")).status).toBe(503);
  expect(await read("/")).toContain("The store could not be read No answer to [masked]");
});
