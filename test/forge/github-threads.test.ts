import { describe, expect, test } from "vitest";
import { linesWith, on } from "../support/forge-contract/threads.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

async function twoHunks() {
  const github = await aGitHub({ base: { "a.txt": linesWith() }, files: { "a.txt": linesWith(5, 30) } });
  const { forge, pr, world } = github;
  const commit = pr.record.head.sha;
  return {
    ...github,
    open: (...comments) => forge.threads.open(pr.number, { commit, body: "Findings.", comments }),
    startDraft: (body) =>
      world.review(pr.record, { author: world.user("reeve-bot"), state: "PENDING", body, commit }),
  };
}

describe("threads", () => {
  test.each([[on(0)], [on(9)], [on(5, 30)], [on(1, 1, "absent.txt")]])(
    "%j costs one more try",
    async (bad) => {
      const { fake, pr, open } = await twoHunks();
      expect(await open(on(5), bad)).toEqual({ done: true });
      const tries = fake.requests.filter(({ operation }) => operation === "pulls/create-review");
      expect(tries.map(({ status }) => status)).toEqual([422, 200]);
      expect(await pr.view()).toMatchObject({ reeveReviews: 1, threads: [{ line: 5 }] });
    },
  );

  test("a review that was saved though refused is not sent again, and an older one is not taken for it", async () => {
    const { fake, pr, open } = await twoHunks();
    fake.intercept("pulls/create-review", (proceed) => proceed() && failure(422, "Unprocessable Entity"));
    expect(await open(on(5))).toEqual({ done: true });
    expect(await open(on(30), on(9))).toEqual({ done: true });
    expect(await pr.view()).toMatchObject({ reeveReviews: 2, threads: [{ line: 5 }, { line: 30 }] });
  });

  test("a pending review is deleted only if the refused request left it", async () => {
    const { fake, pr, open, startDraft } = await twoHunks();
    fake.intercept(
      "pulls/create-review",
      () => startDraft("Findings.") && failure(422, "Unprocessable Entity"),
    );
    expect(await open(on(5), on(9))).toEqual({ done: true });
    startDraft("Findings.");
    expect(await open(on(30))).toEqual({ done: false, refusal: expect.stringContaining("pending review") });
    expect(pr.record.reviews.map(({ state }) => state)).toEqual(["COMMENTED", "PENDING"]);
  });

  test("a thread follows its line, and its comments' ids are apart from the conversation's", async () => {
    const { pr, open, snapshot } = await twoHunks();
    await open(on(5), on(30));
    await pr.comment("Hello.");
    pr.record.comments[0].id = pr.record.threads[0].comments[0].id;
    await pr.push({ "a.txt": `top\n${linesWith(30)}` });
    const { threads, comments } = await snapshot();
    expect(threads).toMatchObject([
      { line: 5, outdated: true },
      { line: 31, outdated: false },
    ]);
    expect(threads[0].comments[0].id).not.toBe(comments[0].id);
  });

  test("resolving without the right is a refusal, and an outage is not retried", async () => {
    const { fake, world, forge, open, snapshot } = await twoHunks();
    await open(on(5));
    const [thread] = (await snapshot()).threads;
    fake.intercept("graphql", () => failure(502, "Bad Gateway"));
    await expect(forge.threads.settle(thread, "")).rejects.toMatchObject({ transient: true });
    world.forbidden.add("Mutation.resolveReviewThread");
    expect(await forge.threads.settle(thread, "")).toEqual({
      done: false,
      refusal: expect.stringContaining("write access"),
    });
  });
});

describe("annotations", () => {
  const note = (line: number) => ({
    path: "a.txt",
    line,
    endLine: line,
    level: "warning",
    title: "Odd",
    message: `Line ${line}`,
  });

  async function publishing(as: "app" | "token") {
    const { forge, pr, fake } = await aGitHub({ as });
    const report = { name: "Agent Review Verdict", summary: "Looked", details: "", url: "" };
    return {
      fake,
      async publish(state, annotations) {
        await forge.checks.publish(pr.record.head.sha, { ...report, state, annotations });
        return pr.view();
      },
    };
  }

  test("a run shows the first 50 sound ones, each once however often it is updated", async () => {
    const { publish } = await publishing("app");
    const notes = Array.from({ length: 60 }, (_, line) => note(line));
    await publish("pending", notes.slice(0, 5));
    await publish("pending", notes.slice(0, 5));
    expect((await publish("failure", notes)).annotations).toEqual(notes.slice(1, 51));
    const long = { ...note(1), title: "x".repeat(300) };
    expect((await publish("success", [long])).annotations).toEqual([{ ...long, title: "x".repeat(255) }]);
  });

  test.each(["app", "token"])("the verdict stands without them, as %s", async (as) => {
    const { fake, publish } = await publishing(as);
    fake.intercept("checks/create", () => failure(422, "Validation Failed"));
    expect(await publish("failure", [note(1)])).toMatchObject({
      verdict: { state: "failure" },
      annotations: [],
    });
  });
});
