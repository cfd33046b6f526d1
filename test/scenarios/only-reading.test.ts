import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { isState } from "../../src/adapters/store/port.ts";
import { documentsIn } from "../store/released.ts";
import { ROOT } from "../support/cli.ts";
import { aWatchedStory } from "../support/dashboard.ts";
import { writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { objection } from "../support/scripted-model.ts";
import { aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const SHARING = "trust: {model: v1, shareWith: [acme/web]}";
const OTHER = "mode: autonomous\ntrust: {shareWith: [evil/app]}";

/** All that a live run decides from. Spend is real whoever causes it, and no live run reads a replay's reviews. */
async function decisionsIn({ env }) {
  const documents = Object.entries(await documentsIn(env.REEVE_STORE));
  return Object.fromEntries(documents.filter(([key]) => isState(key) && !/\/(spend|replay)\//.test(key)));
}

/** A store in use, with news that no live run has seen: an ending, a command, a stranger and an issue. */
async function aStoreWithNews() {
  const story = await aWatchedStory(stage, SHARING);
  const { greenPull, repository, model, run, cwd } = story;
  const [objected, merged] = [await greenPull(), await greenPull({ files: { "b.ts": "b();\n" } })];
  model.next(objection());
  await run();
  await merged.merge();
  await objected.comment("/reeve hold");
  const fresh = await greenPull({ by: "stranger", files: { "c.ts": "c();\n" } });
  const issue = await repository.openIssue();
  writeFiles(cwd, { "other.yml": OTHER });
  return { ...story, objected, fresh, issue };
}

test.each([
  ["the repository's policy", SHARING, []],
  ["--config", SHARING, ["--config", "other.yml"]],
  ["a mistyped policy", "trsut: {}", []],
])("under %s, no reading command or dry run changes a decision", async (_name, policy, flags) => {
  const story = await aStoreWithNews();
  const { repository, command, fresh, issue, env, cwd, app } = story;
  const { slug } = repository;
  await repository.commit("main", { [POLICY]: `${policy}\n` });
  const before = await decisionsIn(story);
  expect(JSON.stringify(before)).toContain('"sharesWith":["acme/web"]');

  for (const args of [
    ["explain", `${slug}#${fresh.number}`],
    ["explain", `${slug}#${issue.number}`],
    ["issue", `${slug}#${issue.number}`],
    ["status", `${slug}#${fresh.number}`],
    ["review", `${slug}#${fresh.number}`],
    ["run", slug, "--dry-run"],
    ["fix", `${slug}#${issue.number}`, "--dry-run"],
    ["replay", slug, "--yes"],
    ["replay", slug, "--shadow"],
    ["stats", slug],
    ["doctor", slug],
    ["trust", "show", "stranger", "--repo", slug],
    ["trust", "list", "--repo", slug],
    ["trust", "export", "--repo", slug],
  ]) {
    const { stderr } = await command([...args, ...flags]);
    expect(stderr).not.toMatch(/unknown (option|command)|too many arguments/);
    expect(await decisionsIn(story), args.join(" ")).toEqual(before);
  }

  const client = new Client({ name: "test", version: "1" });
  const args = [`${ROOT}dist/reeve.js`, "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd,
      env: { ...env, HOME: cwd },
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  const explained = await client.callTool({
    name: "explain",
    arguments: { target: `${slug}#${fresh.number}` },
  });
  expect(explained.structuredContent).toMatchObject({ number: fresh.number });
  await client.callTool({ name: "trust", arguments: { login: "stranger", repo: slug } });
  for (const path of ["/", "/pulls", "/issues", "/contributors", "/spend"])
    expect((await app.request(path)).status).toBe(200);
  expect(await decisionsIn(story)).toEqual(before);
});

test("a pass under a broken policy keeps the consent, the scoring and the last decision", async () => {
  const { repository, run, objected, scope, env, command, wait } = await aStoreWithNews();
  await repository.commit("main", { [POLICY]: "trsut: {}\n" });
  await run(2);
  await objected.close();
  await run(2);
  const documents = await documentsIn(env.REEVE_STORE);
  expect(JSON.stringify(documents)).toContain('"sharesWith":["acme/web"]');
  expect(documents[`${scope}/repository`]).toMatchObject({ trust: { model: "v1" } });
  await repository.commit("main", { [POLICY]: `${SHARING}\n` });
  wait(5);
  const shown = await command(["trust", "show", "writer", "--repo", repository.slug, "--json"]);
  // Two bug fixes: one merged (+12), and one closed with objections standing (-3).
  expect(shown.json().score).toBe(59);
});

test("posting one review under --config leaves the consent alone", async () => {
  const story = await aStoreWithNews();
  await story.command([
    "review",
    `${story.repository.slug}#${story.fresh.number}`,
    "--post",
    "--config",
    "other.yml",
  ]);
  expect((await story.fresh.view()).reeveComments).toHaveLength(1);
  expect(JSON.stringify(await decisionsIn(story))).toContain('"sharesWith":["acme/web"]');
});

test("a dry run's approval can be explained and is counted, but merges nothing", async () => {
  const { greenPull, run, command, repository, model } = await aStory(stage);
  const pull = await greenPull();
  const explained = async () =>
    (await command(["explain", `${repository.slug}#${pull.number}`, "--json"])).json();
  await run(0, "--dry-run");
  expect(await explained()).toMatchObject({ decision: "approve" });
  expect((await command(["stats", repository.slug, "--json"])).json().repositories[0].spend).toHaveLength(1);

  model.next(objection());
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  expect(await explained()).toMatchObject({ decision: "request-changes" });
  expect((await run(0, "--dry-run", "--json")).json()).toMatchObject({ decision: "request-changes" });
});
