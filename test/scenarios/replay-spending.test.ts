import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { writeFiles } from "../support/git.ts";
import { actionsOf, useReplays } from "../support/replay-story.ts";
import { approval, httpError, refusal } from "../support/scripted-model.ts";

const aReplay = useReplays();

async function threeMerged() {
  const story = await aReplay();
  for (const _ of [1, 2, 3]) await (await story.aPull()).merge();
  return story;
}

test("an interrupted run goes on where it stopped", async () => {
  const { replay, model } = await threeMerged();
  const write = (line: string) => {
    if (line.startsWith("[2/3]")) throw new Error("interrupted");
  };
  expect((await replay([], { stderr: { write } })).code).toBe(3);
  expect(model.reviews).toHaveLength(2);
  const resumed = await replay();
  expect(resumed.stderr).toContain("1 review by");
  expect(actionsOf(resumed.json())).toEqual(["merge", "merge", "merge"]);
  expect(model.reviews).toHaveLength(3);
});

test("on a terminal it pays only after a yes, or with --yes", async () => {
  const { replay, model, aPull } = await aReplay();
  const reviewsAfter = async (typed: string, ...flags: string[]) => {
    const stdin = () => Object.assign(Readable.from([Buffer.from(typed)]), { isTTY: true });
    expect((await replay(flags, { stdin, stderr: { write: () => {}, isTTY: true } })).code).toBe(0);
    return model.reviews.length;
  };
  await (await aPull()).merge();
  expect([await reviewsAfter("n\n"), await reviewsAfter("\n"), await reviewsAfter("y\n")]).toEqual([0, 0, 1]);
  await (await aPull()).merge();
  expect(await reviewsAfter("n\n", "--yes")).toBe(2);
});

test("--max-dollars stops it, and what was not reviewed is unknown", async () => {
  const { replay, model, env, aPull } = await aReplay();
  await (await aPull()).merge();
  const capped = await replay(["--max-dollars", "0.01"]);
  expect(capped.code).toBe(3);
  expect(model.requests).toEqual([]);
  expect(capped.json()).toMatchObject({
    complete: false,
    summary: { agreement: { compared: 0, share: null } },
  });
  expect(capped.json().notes.join()).toContain("--max-dollars 0.01");
  expect((await replay(["--max-dollars", "5"])).code).toBe(0);

  Object.assign(env, model.env("openai-compatible"));
  const unpriced = await replay(["--max-dollars", "0.1"]);
  expect([unpriced.code, unpriced.json().notes.join()]).toEqual([3, expect.stringContaining("PRICE=0,0")]);
  expect((await replay(["--max-dollars", "5"])).json().spent).toMatchObject({ calls: 1, costUsd: null });
});

test("with no --max-dollars, a run may spend what a day may", async () => {
  const { replay, model, aPull } = await aReplay({ ".github/reeve.yml": "budget: {dollarsPerDay: 0.01}" });
  await (await aPull()).merge();
  expect([(await replay()).code, model.requests]).toEqual([3, []]);
  expect((await replay(["--max-dollars", "5"])).code).toBe(0);
});

test("a failed review is unknown, and is the only one to be made again", async () => {
  const { replay, model } = await threeMerged();
  model.next(approval(), refusal());
  const failed = await replay();
  expect([failed.code, actionsOf(failed.json())]).toEqual([3, ["merge", "unknown", "merge"]]);
  expect(actionsOf((await replay()).json())).toEqual(["merge", "merge", "merge"]);
  expect(model.reviews).toHaveLength(4);
});

test("a model that keeps failing is asked no more", async () => {
  const { replay, model, aPull } = await threeMerged();
  await (await aPull()).merge();
  model.always(httpError(401));
  expect((await replay()).json().notes.join()).toContain("3 reviews in a row");
  expect(model.reviews).toHaveLength(3);
});

test("another review policy gets reviews of its own, even after an objection", async () => {
  const { replay, model, aPull, cwd } = await aReplay();
  await (await aPull("DEFECT")).merge();
  writeFiles(cwd, { "other.yml": "review:\n  maxNits: 0\n" });
  expect(actionsOf((await replay()).json())).toEqual(["hold"]);
  model.always(approval());
  expect(actionsOf((await replay(["--config", "other.yml"])).json())).toEqual(["merge"]);
  expect(actionsOf((await replay()).json())).toEqual(["hold"]);
  expect(model.reviews).toHaveLength(2);
});

test("a review is kept however many other review policies are tried", async () => {
  const { replay, model, aPull, cwd } = await aReplay();
  await (await aPull()).merge();
  for (const maxNits of [0, 1, 2, 3, 0]) {
    writeFiles(cwd, { "other.yml": `review:\n  maxNits: ${maxNits}\n` });
    await replay(["--config", "other.yml"]);
  }
  expect(model.reviews).toHaveLength(4);
});

test("two pull requests with one head are both paid for by the first run", async () => {
  const { replay, model, aPull } = await aReplay();
  const first = await aPull("DEFECT");
  await first.close();
  const second = await aPull("DEFECT", { title: "Fix it again" });
  await second.close();
  Object.assign(second.record.head, { sha: first.record.head.sha });
  const { items, summary, spent } = (await replay()).json();
  const asked = model.requests.length;
  expect(summary.usage.calls).toBe(spent.calls);
  expect((await replay()).json().items).toEqual(items);
  expect(model.requests).toHaveLength(asked);
});
