import { describe, expect, onTestFinished, test, vi } from "vitest";
import { anActionStory, opened } from "../support/action.ts";
import { failure } from "../support/github/fake.ts";
import { finishMerge } from "../support/github/merging.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { objection } from "../support/scripted-model.ts";
import { AUTONOMOUS, aStory, POLICY, saying } from "../support/story.ts";

// Asking for a merge's result pauses a second each time.
vi.mock("node:timers/promises", async (original) => {
  const timers = await original<typeof import("node:timers/promises")>();
  return { ...timers, setTimeout: (ms, ...rest) => timers.setTimeout(ms === 1_000 ? 0 : ms, ...rest) };
});

async function tell(as = "app", files = AUTONOMOUS) {
  const stage = await startGitHubStage({ as });
  onTestFinished(() => stage.stop());
  const story = await aStory(stage, files);
  const ask = (name, pull, ...flags) =>
    story.command([name, `${story.repository.slug}#${pull.number}`, ...flags]);
  return { ...story, fake: stage.fake, world: stage.fake.world, ask };
}

const held = (words) => ({ state: "open", isQueued: false, reeveComments: saying(words) });
const ASSIST = { [POLICY]: "mode: assist" };

describe("with a job's token and a merge queue", () => {
  const QUEUE = { queue: true, checks: ["Agent Review Verdict"] };

  test("a maintainer is asked to queue it once nothing else holds it, and then it lands", async () => {
    const { repository, greenPull, run, ask, world } = await tell("job");
    await repository.protect("develop", QUEUE);
    const pull = await greenPull();
    await pull.comment("/reeve hold");
    await run();
    expect((await pull.view()).reeveComments).not.toEqual(saying("can add it"));
    await pull.comment("/reeve unhold");
    await run();
    expect(await pull.view()).toMatchObject(held("starts no CI, so Reeve does not add it. A maintainer can"));
    expect((await ask("explain", pull)).stdout).toMatch(/starts\s+no\s+CI/);

    pull.record.queueEntry = { by: world.user("maintainer"), place: 1 };
    repository.advanceQueue();
    await run();
    repository.advanceQueue();
    expect((await pull.view()).state).toBe("merged");
  });

  test("assist mode recommends the merge as ever", async () => {
    const { repository, greenPull, run } = await tell("job", ASSIST);
    await repository.protect("develop", QUEUE);
    const pull = await greenPull();
    await run();
    expect(await pull.view()).toMatchObject(held("Ready for a maintainer"));
  });
});

describe("where conversations must be resolved", () => {
  const FINDING = "An empty list makes this throw";

  async function withFinding(rules, { as = "app", files = AUTONOMOUS, severity = "minor" } = {}) {
    const story = await tell(as, files);
    await story.repository.protect("develop", rules);
    story.model.next(objection({ severity, quote: "export const width = 2;" }));
    return { ...story, pull: await story.greenPull() };
  }

  /** The rule is switched on when Reeve's thread is there already. */
  async function withThread(rules = {}, options = {}) {
    const story = await withFinding({}, options);
    await story.pull.setCheck("ci", "pending");
    await story.run();
    await story.repository.protect("develop", { conversations: "ruleset", ...rules });
    await story.pull.setCheck("ci", "success");
    return story;
  }
  const open = { threads: [{ isSettled: false }] };
  const resolved = { threads: [{ isSettled: true }] };

  test.each([
    ["ruleset", "app", []],
    ["classic", "app", []],
    ["classic", "token", []],
    ["hidden", "app", resolved.threads],
  ])("a minor finding stays on show and merges: %s rule, as %s", async (conversations, as, threads) => {
    const { pull, run } = await withFinding({ conversations }, { as });
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged", threads, reeveComments: saying(FINDING) });
  });

  test.each([
    ["merges", {}, {}, { state: "merged" }],
    ["is queued", { queue: true }, {}, { isQueued: true }],
    ["is recommended", {}, { files: ASSIST }, held("Ready for a maintainer")],
  ])("a thread from before is resolved, and it %s", async (_name, rules, options, expected) => {
    const { pull, run } = await withThread(rules, options);
    await run();
    expect(await pull.view()).toMatchObject({ ...expected, ...resolved });
  });

  test("the thread stays open while the branch is updated", async () => {
    const { pull, run, repository } = await withThread();
    const { head } = await pull.view();
    await repository.commit("develop", { "src/other.ts": "other();\n" });
    await run();
    expect(await pull.view()).toMatchObject({ ...open, head: expect.not.stringMatching(head) });
    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged", ...resolved });
  });

  test.each([
    [
      "a reviewer has joined it",
      ({ pull }) => pull.replyInThread(0, "Hm."),
      "that Reeve began at `src/widget.ts:1`",
    ],
    [
      "the author objects in it",
      ({ pull }) => pull.replyInThread(0, "Do not merge", "writer"),
      "writer says not to merge it",
    ],
    [
      "an approval is missing",
      ({ repository }) => repository.protect("develop", { conversations: "hidden", approvals: 2 }),
      "not satisfied yet",
    ],
  ])("Reeve leaves its thread open if %s", async (_name, arrange, words) => {
    const story = await withThread();
    await arrange(story);
    await story.run();
    expect(await story.pull.view()).toMatchObject({ ...held(words), ...open });
  });

  test("a blocking finding gets its thread, which stays open", async () => {
    const { pull, run } = await withFinding({ conversations: "ruleset" }, { severity: "major" });
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", ...open });
  });

  test("a thread that a person has opened again is theirs", async () => {
    const { pull, run } = await withThread({}, { files: ASSIST });
    await run();
    pull.record.threads[0].resolved = false;
    await run();
    expect(await pull.view()).toMatchObject({ ...held("Reeve leaves it to"), ...open });
  });

  test.each(["ruleset", "hidden"])("a stranger's thread is named under a %s rule", async (conversations) => {
    const { repository, greenPull, run, ask } = await tell();
    await repository.protect("develop", { conversations });
    const pull = await greenPull();
    const thread = await pull.startThread({ by: "stranger", path: "src/widget.ts", line: 1, body: "Why?" });
    await run();
    expect(await pull.view()).toMatchObject(held("that stranger began at `src/widget.ts:1` is open"));
    expect((await ask("explain", pull)).stdout).toMatch(/every\s+conversation\s+resolved/);
    await thread.resolve();
    await run();
    expect((await pull.view()).state).toBe("merged");
  });

  test("without the right to resolve, it says so, and goes on once it has that", async () => {
    const { pull, run, world, wait, ask } = await withThread();
    world.withheld.add("contents");
    await run();
    expect(await pull.view()).toMatchObject({ ...held("It takes write access to contents"), ...open });
    expect((await ask("status", pull)).stdout).toMatch(/every\s+conversation\s+resolved/);
    world.withheld.clear();
    wait(3);
    await run();
    expect((await pull.view()).state).toBe("merged");
  });
});

describe("a stack", () => {
  const file = (name) => ({ files: { [`src/${name}.ts`]: `${name}();\n` } });

  async function aStack(rules = {}, policy = "mode: autonomous\nmerge: {upToDate: false}") {
    const story = await tell("app", { [POLICY]: policy });
    await story.repository.protect("develop", rules);
    const lower = await story.greenPull(file("a"));
    const upper = await story.greenPull({ ...file("b"), base: lower.branch });
    lower.record.stack = upper.record.stack = [lower.record, upper.record];
    const forge = await story.repository.forge();
    return {
      ...story,
      lower,
      upper,
      merge: ({ number, record: { head, base } }) =>
        forge.merges.merge(number, { head: head.sha, base, method: "squash" }),
      answers: () =>
        story.fake.requests
          .filter(({ operation }) => operation === "pulls/merge-async")
          .map(({ status }) => status),
      logged: async () =>
        (await story.ask("explain", lower, "--json"))
          .json()
          .history.filter(({ action }) => action.startsWith("merge "))
          .map(({ outcome }) => outcome),
    };
  }

  async function aPendingMerge(rules = {}) {
    const story = await aStack(rules);
    await story.upper.comment("/reeve hold");
    story.lower.record.mergesSlowly = true;
    await story.run();
    return { ...story, finish: () => finishMerge(story.world, story.lower.record) };
  }

  test("merges from the bottom, one at a time", async () => {
    const { lower, upper, run, merge, answers, logged } = await aStack();
    expect(await merge(upper)).toEqual({ result: "refused", refusal: expect.stringContaining("below it") });
    await run();
    expect([lower.record.state, upper.record.state, await logged()]).toEqual(["merged", "open", ["done"]]);
    await upper.setCheck("ci", "success");
    await run();
    expect([upper.record.state, upper.record.base, answers()]).toEqual(["merged", "develop", [202, 202]]);
  });

  test("one that is behind is left to its author, and holds up no other update", async () => {
    const { lower, greenPull, repository, run } = await aStack({}, "mode: autonomous");
    const other = await greenPull(file("c"));
    const { head } = await other.view();
    await repository.commit("develop", file("d").files);
    await run();
    expect(await lower.view()).toMatchObject(held("Its author has to merge"));
    expect((await other.view()).head).not.toBe(head);
  });

  test("one that targets the stack's base is not merged over an open one", async () => {
    const { upper, merge } = await aStack();
    upper.record.base = "develop";
    expect(await merge(upper)).toMatchObject({ result: "refused" });
  });

  test.each([
    ["a push", ({ lower }) => lower.push({ "late.txt": "late\n" }), { result: "moved" }, 202],
    ["a merge by hand", ({ lower }) => lower.merge(), { result: "merged" }, 200],
    [
      "a close",
      ({ lower }) => lower.close(),
      { result: "refused", refusal: expect.stringMatching(/closed/) },
      400,
    ],
  ])("%s at the last moment", async (_name, act, expected, status) => {
    const story = await aStack();
    story.fake.intercept("pulls/merge-async", (proceed) => act(story).then(proceed));
    expect([await story.merge(story.lower), story.answers()]).toEqual([expected, [status]]);
  });

  test("enters the merge queue", async () => {
    const { lower, merge } = await aStack({ queue: true });
    expect([await merge(lower), (await lower.view()).isQueued]).toEqual([{ result: "queued" }, true]);
  });

  test("a request whose answer was lost is taken up, and one for another head is not", async () => {
    const { lower, merge, fake, answers } = await aStack();
    fake.intercept("pulls/merge-async", (proceed) => proceed() && failure(502, "Bad gateway"));
    await expect(merge(lower)).rejects.toMatchObject({ transient: true });
    fake.intercept("pulls/get-merge-async-result", () => failure(403, "No"));
    expect(await merge(lower)).toEqual({ result: "pending", id: lower.record.asyncMerge.uuid });
    await lower.push({ "late.txt": "late\n" });
    expect([await merge(lower), answers()]).toEqual([{ result: "later" }, [502, 409, 409]]);
  });

  test("a pending merge is not sent again, keeps the branch, and is done once it has landed", async () => {
    const { lower, greenPull, run, wait, finish, answers, logged } = await aPendingMerge();
    const other = await greenPull(file("c"));
    wait(10);
    await run();
    expect([other.record.state, await logged()]).toEqual(["open", ["begun"]]);
    expect(await lower.view()).toMatchObject(held("merging it in the background"));
    finish();
    await run();
    expect([other.record.state, await logged(), answers()]).toEqual(["merged", ["done"], [202]]);
  });

  test("the Action's `merged` is true in the run that learns that it has landed, and in no other", async () => {
    const stage = await startGitHubStage({ as: "job" });
    onTestFinished(() => stage.stop());
    const { greenPull, on } = await anActionStory(stage, AUTONOMOUS);
    const pull = await greenPull();
    Object.assign(pull.record, { stack: [pull.record], mergesSlowly: true });
    const merged = async () => (await on(opened(pull))).outputs.merged;
    expect(await merged()).toBe("false");
    finishMerge(stage.fake.world, pull.record);
    expect([await merged(), await merged()]).toEqual(["true", "false"]);
  });

  test("one that fails later is explained, and frees the branch", async () => {
    const { lower, greenPull, run, repository, finish, logged } = await aPendingMerge();
    await repository.protect("develop", { checks: ["late"] });
    finish();
    await repository.protect("develop", {});
    const other = await greenPull(file("c"));
    await run();
    expect(await lower.view()).toMatchObject(held("is expected"));
    expect([other.record.state, await logged()]).toEqual(["merged", ["refused"]]);
  });

  test("a hold while it is pending says what stops it, and takes it out of the queue on arrival", async () => {
    const { lower, run, finish } = await aPendingMerge({ queue: true });
    await lower.comment("/reeve hold");
    await run();
    expect(await lower.view()).toMatchObject(held("To stop it, push"));
    finish();
    await run();
    expect(await lower.view()).toMatchObject(held("Held by maintainer"));
  });

  test("one that GitHub has forgotten is asked for again", async () => {
    const { lower, run, wait } = await aPendingMerge();
    Object.assign(lower.record, { asyncMerge: undefined, mergesSlowly: false });
    wait(61);
    await run();
    expect(lower.record.state).toBe("merged");
  });
});
