import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { anActionStory, SCHEDULED } from "../support/action.ts";
import { until } from "../support/gitea/until.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval, objection } from "../support/scripted-model.ts";
import { startServer } from "../support/serve.ts";
import { aStory, POLICY } from "../support/story.ts";

/** The oldest pull request's review stalls until `release` is called. */
async function aStalledReview(tell, { as = "token", policy = "mode: assist", verdict = approval }) {
  const stage = await startGitHubStage({ as });
  onTestFinished(() => stage.stop());
  const story = await tell(stage, { [POLICY]: policy });
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  onTestFinished(() => release());
  let isAsked = false;
  story.model.always(async (request) => {
    if (!("malicious" in request.schema.properties)) return converses(request);
    isAsked ||= request.prompt.includes("stalls()");
    return request.prompt.includes("stalls()") ? released.then(() => verdict()) : approval();
  });
  const stalled = await story.greenPull({ files: { "slow.ts": "stalls();\n" } });
  return { ...story, stalled, release, asked: () => until("the model is asked", () => isAsked) };
}

const isApproved = async (pull) => (await pull.view()).verdict?.state === "success";
const approved = (pull) => until("it is approved", () => isApproved(pull));
const answered = (issue) =>
  until("it is answered", async () => (await issue.view()).reeveComments.length > 0);

const pause = (ms: number) => sleep(ms);
const SINGLE_PASSES = [
  ["`run`", aStory, "token", (story) => story.command(["run", story.repository.slug], { sleep: pause })],
  ["the Action", anActionStory, "job", (story) => story.on(SCHEDULED, {}, pause)],
];

test.each(SINGLE_PASSES)(
  "in %s, a stalled review keeps no other item waiting",
  async (_name, tell, as, start) => {
    const story = await aStalledReview(tell, { as });
    const [pull, issue] = [await story.greenPull(), await story.repository.openIssue()];
    const ended = start(story);
    await story.asked();
    await approved(pull);
    await answered(issue);
    expect(await isApproved(story.stalled)).toBe(false);
    story.release();
    expect([(await ended).code, await isApproved(story.stalled)]).toEqual([0, true]);
  },
);

test.each(SINGLE_PASSES)(
  "in %s, reviews that end together each lead to one merge",
  async (_name, tell, as, start) => {
    const story = await aStalledReview(tell, { as, policy: "mode: autonomous\nmerge: {upToDate: false}" });
    const other = await story.greenPull({ files: { "other.ts": "stalls();\n" } });
    const ended = start(story);
    await until("both are being reviewed", () => story.model.reviews.length === 2);
    story.release();
    expect((await ended).code).toBe(0);
    expect([(await story.stalled.view()).state, (await other.view()).state]).toEqual(["merged", "merged"]);
    expect(story.tap.writes().filter(({ path }) => path.endsWith("/merge"))).toHaveLength(2);
  },
);

test("a pull request with the head of a stalled one waits for that review, and gets no second opinion", async () => {
  const story = await aStalledReview(aStory, { verdict: () => objection({ path: "slow.ts" }) });
  const second = await story.stalled.withSameHead("main");
  const other = await story.greenPull();
  const ended = story.command(["run", story.repository.slug], { sleep: pause });
  await approved(other);
  story.release();
  expect((await ended).code).toBe(0);
  expect(story.model.reviews.filter(({ prompt }) => prompt.includes("stalls()"))).toHaveLength(1);
  expect((await second.view()).verdict?.state).toBe("failure");
});

async function watch(story) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const ended = story.command(["run", story.repository.slug, "--watch"], {
    sleep: () => sleep(200),
    stopSignal: () => stop.signal,
  });
  return {
    stop() {
      stop.abort();
      return ended;
    },
  };
}

test.each([
  ["`run --watch`", watch],
  ["`serve`", (story) => startServer([story.repository.slug, "--interval", "0.2"], story)],
])("in %s, a stalled review holds up neither the next poll nor a wake-up", async (_name, start) => {
  const story = await aStalledReview(aStory, { policy: "review: {quietSeconds: 3}" });
  const { stop } = await start(story);
  await story.asked();
  const [pull, issue] = [await story.greenPull(), await story.repository.openIssue()];
  await answered(issue);
  await approved(pull);
  // The review of a push waits for the quiet time, and no listing shows when that ends.
  await pull.push({ "src/widget.ts": "export const width = 3;\n" });
  await approved(pull);
  expect(await isApproved(story.stalled)).toBe(false);
  const ended = stop();
  story.release();
  expect([(await ended).code, await isApproved(story.stalled)]).toEqual([0, true]);
});
