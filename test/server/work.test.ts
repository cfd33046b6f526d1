import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/gitea/until.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval } from "../support/scripted-model.ts";
import { startServer, WEBHOOK_SECRET } from "../support/serve.ts";
import { A_FIX, aStory, POLICY } from "../support/story.ts";

const FILES = { [POLICY]: "mode: autonomous\nreview:\n  quietSeconds: 0\n" };

async function aServedStory(as: "token" | "app" = "token") {
  const stage = await startGitHubStage({ as });
  onTestFinished(() => stage.stop());
  const story = await aStory(stage, FILES);
  const env = { ...story.env, REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET };
  async function serve(...args: string[]) {
    const server = await startServer(args, { ...story, env });
    await until("it has swept", async () => (await server.jobs("sweep")) > 0);
    return server;
  }
  /** Another account's repository, with a green pull request. */
  async function anotherAccount(login: string) {
    const repository = await stage.createRepository(FILES);
    repository.record.owner = stage.fake.world.user(login);
    const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
    await pull.setCheck("ci", "success");
    return { pull, slug: `${login}/${repository.record.name}` };
  }
  return { ...story, env, slug: story.repository.slug, fake: stage.fake, serve, anotherAccount };
}

type Viewed = { view(): Promise<{ state: string; verdict?: { state: string } }> };
const merged = (pull: Viewed) => until("it is merged", async () => (await pull.view()).state === "merged");
const about = ({ number }: { number: number }) => ({ pull_request: { number } });

/** A reply of the model's that comes when the test says so. */
function heldReply() {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  onTestFinished(() => release());
  return { release, reply: () => released.then(() => approval()) };
}

test("doubled and shuffled deliveries, and the echo of each write, give one review and one merge", async () => {
  const { serve, slug, repository, model, tap } = await aServedStory();
  const { deliver, logs, stop } = await serve(slug);
  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
  await pull.setCheck("ci", "pending");
  const status = { sha: (await pull.view()).head };
  tap.after = async ({ isWrite }) =>
    void (isWrite && (await deliver("pull_request", slug, about(pull)).catch(() => {})));
  const burst = () => [
    deliver("status", slug, status),
    deliver("pull_request", slug, { ...about(pull), action: "closed" }),
    deliver("issue_comment", slug, { issue: { number: pull.number, pull_request: {} } }),
    deliver("pull_request", slug, { ...about(pull), action: "opened" }),
  ];
  await Promise.all([...burst(), ...burst().reverse()]);
  await until("it is approved", async () => (await pull.view()).verdict?.state === "success");
  expect((await pull.view()).state).toBe("open");

  await pull.setCheck("ci", "success");
  await deliver("status", slug, status);
  await merged(pull);
  await stop();
  expect((await pull.view()).reeveComments).toHaveLength(1);
  expect(model.reviews).toHaveLength(1);
  expect(tap.writes().filter(({ path }) => path.endsWith("/merge"))).toHaveLength(1);
  expect(tap.requests.filter(({ body }) => body.includes("databaseId name url"))).toHaveLength(1);
  expect(logs).toContainEqual(
    expect.objectContaining({ number: pull.number, action: expect.stringMatching(/^merge/) }),
  );
  for (const secret of [WEBHOOK_SECRET, "dummy-model-key"])
    expect(JSON.stringify(logs)).not.toContain(secret);
});

test("an issue is answered, and a delivery that brings no news causes no write", async () => {
  const { serve, slug, repository, model, tap } = await aServedStory();
  model.always(converses);
  const { deliver, jobs } = await serve(slug);
  const issue = await repository.openIssue();
  const look = async (count: number) => {
    await deliver("issues", slug, { issue: { number: issue.number } });
    await until("it has looked", async () => (await jobs("issue", "done")) >= count);
    return tap.writes().length;
  };
  expect(await look(1)).toBe(await look(2));
  expect((await issue.view()).reeveComments).toHaveLength(1);
});

test("polling finds what no delivery told of, and costs nothing once all is still", async () => {
  const { serve, slug, greenPull, fake, repository } = await aServedStory();
  const draft = await repository.openPull({ files: { "a.txt": "a\n" }, draft: true });
  const { jobs } = await serve(slug, "--interval", "0.1", "--workers", "1");
  await merged(await greenPull());
  const sweeps = async (count: number) => {
    const target = (await jobs("sweep")) + count;
    await until("it has swept", async () => (await jobs("sweep")) >= target);
  };
  await sweeps(5);
  const [before, looks] = [fake.requests.length, await jobs("pull")];
  await sweeps(3);
  expect(new Set(fake.requests.slice(before).map(({ status }) => status))).toEqual(new Set([304]));
  expect(await jobs("pull")).toBe(looks);
  expect((await draft.view()).state).toBe("open");
});

test("nothing is written during a pause, and the work is taken up when it ends", async () => {
  const { serve, slug, greenPull, command, tap } = await aServedStory();
  await command(["pause", slug]);
  const { deliver, jobs } = await serve(slug);
  const [pull, writes] = [await greenPull(), tap.writes().length];
  await deliver("pull_request", slug, about(pull));
  await until("it has looked", async () => (await jobs("pull", "paused")) === 1);
  expect(tap.writes()).toHaveLength(writes);
  await command(["resume", slug]);
  await deliver("label", slug);
  await merged(pull);
});

test("an App serves each installation, also a new one, and one's rate limit holds no other", async () => {
  const { serve, slug, greenPull, anotherAccount, tap } = await aServedStory("app");
  const { deliver, jobs, metric } = await serve();
  const isLimited = ({ path }: { path: string }) => path.startsWith(`/repos/${slug}/`);
  tap.before = async (request) =>
    isLimited(request)
      ? { status: 429, message: "API rate limit exceeded", headers: { "retry-after": "900" } }
      : undefined;
  const held = await greenPull();
  await deliver("pull_request", slug, about(held));
  await until("it has met the limit", async () => (await jobs("pull", "rate-limited")) === 1);
  const before = tap.requests.length;

  const other = await anotherAccount("acme");
  await deliver("installation", "");
  await deliver("pull_request", slug, about(held));
  await merged(other.pull);
  expect(await jobs("pull", "rate-limited")).toBe(2);
  expect(tap.requests.slice(before).filter(isLimited)).toEqual([]);
  expect(await metric(/^reeve_repositories/)).toBe(2);
});

test("a busy repository does not keep another waiting", async () => {
  const { serve, slug, repository, anotherAccount } = await aServedStory();
  for (const name of ["a", "b", "c", "d"]) await repository.openPull({ files: { [`${name}.ts`]: "f();\n" } });
  const other = await anotherAccount("acme");
  const { logs } = await serve(slug, other.slug, "--workers", "1");
  const reviewed = () =>
    logs.filter(({ action }) => /^review/.test(String(action))).map((line) => line.repository);
  await until("all are reviewed", () => reviewed().length === 5);
  expect(reviewed().slice(0, 2)).toContainEqual(expect.stringMatching(/^acme\//));
});

test("asked to stop, it ends the running job and starts no other", async () => {
  const { serve, slug, greenPull, model } = await aServedStory();
  const [first, second] = [await greenPull(), await greenPull({ files: { "b.ts": "f();\n" } })];
  const { reply, release } = heldReply();
  model.next(reply);
  const { stop, logs, url } = await serve(slug, "--workers", "1");
  await until("the model is asked", () => model.reviews.length === 1);
  const ended = stop();
  await until("it is stopping", () => logs.some(({ msg }) => /^Stopping/.test(String(msg))));
  await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  release();
  expect((await ended).code).toBe(0);
  expect(await first.view()).toMatchObject({ state: "merged" });
  expect(await second.view()).toMatchObject({ state: "open", verdict: undefined });
});

test("asked to stop while the forge is slow to list installations, it closes its port at once", async () => {
  const story = await aServedStory("app");
  story.tap.before = () => new Promise(() => {});
  const { stop, logs, url } = await startServer([], story);
  await until("it has asked", () => story.tap.requests.length > 0);
  const ended = stop();
  await until("it is stopping", () => logs.some(({ msg }) => /^Stopping/.test(String(msg))));
  await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  expect((await ended).code).toBe(0);
});
