// What only GitLab has around issues: secrets, and numbers of their own.
import { afterAll, beforeAll, expect, test } from "vitest";
import { aWatchedStory } from "../support/dashboard.ts";
import { until } from "../support/gitea/until.ts";
import { type GitLabStage, startGitLabStage } from "../support/gitlab/stage.ts";
import { triaged } from "../support/issue-answers.ts";
import { byTheCode } from "../support/replay.ts";
import { startServer, WEBHOOK_SECRET } from "../support/serve.ts";
import { aStory, POLICY, saying } from "../support/story.ts";
import { aReportedFault, WIDGET, widthOf } from "./fixes/set-up.ts";

const SECRET = "Zanzibar";

let stage: GitLabStage;
beforeAll(async () => {
  stage = await startGitLabStage();
});
afterAll(() => stage.stop());

const tell = (files) => aStory(stage, files);
const heardBy = ({ model, tap }) => JSON.stringify([model.requests, model.fixer.requests, tap.writes()]);

test("a confidential issue or an internal note reaches no reply, list of duplicates, review, lesson or fix", async () => {
  const story = await aWatchedStory(stage);
  const { repository, model, run, greenPull, command } = story;
  const hidden = await repository.openIssue({ title: `Widget overflows ${SECRET}`, confidential: true });
  const original = await repository.openIssue({ title: "Widget overflows its frame" });
  const copy = await repository.openIssue({ title: "The widget overflows" });
  for (const order of ["fix", "remember"]) {
    await hidden.comment(`/reeve ${order} ${SECRET}`, "maintainer");
    await copy.comment(`/reeve ${order} ${SECRET}`, "maintainer", { internal: true });
  }
  await copy.comment(SECRET, "stranger", { internal: true });
  model.always(triaged({ verdict: "valid", duplicates: [hidden.number, original.number] }));
  await run();
  expect((await copy.view()).reeveComments).toEqual(saying(`the same as #${original.number}.`));
  expect(await hidden.view()).toEqual({ state: "open", labels: [], reeveComments: [] });

  model.always(byTheCode);
  await greenPull({ body: `Fixes #${hidden.number}, fixes #${original.number}` });
  await run();
  expect(model.reviews[0].prompt).toContain("overflows its frame");
  const asked = await command(["fix", `${repository.slug}#${hidden.number}`]);
  expect([asked.code, asked.stderr]).toEqual([2, expect.stringContaining("is confidential")]);
  expect(heardBy(story) + (await command(["lessons", repository.slug])).stdout).not.toContain(SECRET);
});

test("an issue that turns confidential while its fix is written gets no pull request and no further word", async () => {
  const story = await aReportedFault(tell);
  const { issue, command, run, repository, model, pullFrom, branch, tap } = story;
  await issue.comment("/reeve fix", "maintainer");
  let writes: number | undefined;
  tap.before = async () => {
    if (model.fixer.requests.length === 0) return;
    issue.record.confidential = true;
    writes ??= tap.writes().length;
  };
  expect((await command(["run", repository.slug])).stdout).toContain("is confidential");
  await run();
  expect([await pullFrom(), repository.record.branches.has(branch)]).toEqual([undefined, false]);
  expect(tap.writes()).toHaveLength(writes);
});

test("where only members see issues, a review is not shown the one that it names", async () => {
  const story = await aWatchedStory(stage, "issues: {enabled: false}");
  const { repository, model, run, greenPull } = story;
  repository.record.hasPrivateIssues = true;
  const issue = await repository.openIssue({ title: SECRET });
  await greenPull({ body: `Fixes #${issue.number}` });
  await run();
  expect(model.reviews).not.toEqual([]);
  expect(heardBy(story)).not.toContain(SECRET);
});

test("a fix for #1 that is opened as !1 closes that issue, and none that the model names", async () => {
  const { issue, repository, model, proposed } = await aReportedFault(tell);
  const other = await repository.openIssue();
  model.fixes({
    files: widthOf(2),
    title: "Fix GL-2",
    summary: "It says `Fixes #2`.\n\n```\nCloses #2\n```",
  });
  const pull = await proposed();
  expect((await issue.view()).reeveComments).toEqual(saying("I have opened !1 "));
  expect((await pull.view()).body).toMatch(/Fixes #1\..*Fixes\u00A0#2.*Closes\u00A0#2/s);
  await pull.merge();
  expect([(await issue.view()).state, (await other.view()).state]).toEqual(["closed", "open"]);
  expect(await repository.read("main", WIDGET)).toBe(widthOf(2)[WIDGET]);
});

test("the server takes !1 and #1 from their webhooks, and explain and the dashboard tell them apart", async () => {
  const { repository, env, cwd, command, greenPull, read, app } = await aWatchedStory(stage);
  const { slug } = repository;
  const server = await startServer([slug], { cwd, env: { ...env, REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET } });
  await until("it has swept", async () => (await server.jobs("sweep")) > 0);
  const events = ["merge_requests", "issues", "note", "pipeline", "push"];
  const hook = { id: 1, url: `${server.url}/webhook`, token: "wrong", events };
  repository.record.hooks.push(hook);
  const { hooks } = stage.fake.world;
  const issue = await repository.openIssue({ title: "It is too wide" });
  expect(await hooks.deliver()).toEqual([401]);

  hook.token = WEBHOOK_SECRET;
  await issue.comment("Still so.");
  const pull = await greenPull();
  expect(new Set(await hooks.deliver())).toEqual(new Set([200, 202]));
  await until("it has merged", async () => (await pull.view()).state === "merged");
  await until("it has replied", async () => (await issue.view()).labels.includes("awaiting-response"));
  await server.stop();
  expect(await issue.view()).toMatchObject({ state: "open", reeveComments: saying("Which version") });
  expect((await pull.view()).labels).not.toContain("awaiting-response");

  expect((await command(["explain", `${slug}!1`])).stdout).toMatch(/^!1 Fix the width/);
  expect((await command(["explain", `${slug}#1`])).stdout).toMatch(/^#1 It is too wide/);
  expect(await read("/pulls?q=1")).toMatch(/Fix the width \S+ · !1 .*It is too wide \S+ · #1 /);
  for (const [typed, page] of [
    ["!1", "/pulls/1"],
    ["%231", "/issues/1"],
  ])
    expect((await app.request(`/pulls?q=${typed}`)).headers.get("location")).toContain(page);
});

test("a train lands on the tree that git built, and names what it left behind as merge requests", async () => {
  const { repository, greenPull, run, tap } = await tell({
    [POLICY]: "mode: autonomous\nmerge: {train: {}}\n",
  });
  const { branches } = await repository.forge();
  const pulls = [];
  // Git sorts a folder as if its name ended in a slash.
  for (const path of ["src/a.ts", "src.ts", "src-é.ts"])
    pulls.push(await greenPull({ files: { [path]: "call();\n" }, title: `Add ${path}` }));
  const passTrain = async () => {
    await repository.setCheck((await branches.list("reeve/train-"))[0], "ci", "success");
    await run();
    return Promise.all(pulls.map(async (pull) => (await pull.view()).state));
  };
  expect((await run()).stdout).toContain("of !1, !2, !3");
  tap.after = async ({ isWrite }) => {
    if (!isWrite || (await pulls[0].view()).state !== "merged") return;
    tap.after = async () => {};
    await pulls[1].comment("/reeve hold");
  };
  expect(await passTrain()).toEqual(["merged", "open", "open"]);
  expect((await pulls[0].view()).reeveComments.at(-1)).toMatch(/!2 has changed.* together with !2, !3,/);
  expect(await passTrain()).toEqual(["merged", "open", "merged"]);
  expect(await branches.list("reeve/")).toEqual([]);
});

test("a replay and the trust ledger take !2 as reverted, and #1 for an issue", async () => {
  const { repository, model, greenPull, command, tap } = await tell({
    [POLICY]: "merge: {branches: [main]}",
  });
  model.always(byTheCode);
  for (const part of [1, 2])
    await (await greenPull({ base: "main", files: { [`src/part${part}.ts`]: "call();\n" } })).merge();
  await repository.commit("main", { "a.txt": "a\n" }, "Go back\n\nThis reverts #1");
  await repository.commit("main", { "src/part2.ts": null }, "Undo it\n\nThis reverts merge request !2");
  const replay = await command(["replay", repository.slug, "--json"]);
  expect(replay.json().items).toMatchObject([
    { id: "1", action: "merge", outcome: "merged" },
    { id: "2", action: "merge", outcome: "reverted" },
  ]);
  expect(replay.stderr).toContain("[1/2] !1 ");
  await command(["trust", "backfill", "--repo", repository.slug]);
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  const shown = await command(["trust", "show", "writer", "--repo", repository.slug, "--now", tomorrow]);
  expect(shown.stdout.match(/\d reverted/g)).toEqual(["2 reverted"]);
  expect(tap.writes()).toEqual([]);
});
