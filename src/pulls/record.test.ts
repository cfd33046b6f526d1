import { expect, test } from "vitest";
import { aCalmWorld } from "../../test/simulation/wiring.ts";
import { AUTHORS, MAINTAINER, STRANGER } from "../../test/simulation/world/items.ts";
import { open } from "../../test/simulation/world/opening.ts";
import { say } from "../../test/simulation/world/people.ts";
import { changed } from "../../test/simulation/world/project.ts";
import { healthy, merges } from "../../test/support/pull-facts.ts";
import { aComment } from "../../test/support/pulls.ts";
import { LEASES } from "../adapters/store/port.ts";
import { ServiceError } from "../domain/errors.ts";
import { Busy } from "../engine/lease.ts";
import { RepoContext } from "../engine/repo-context.ts";
import { holders } from "./commands/hold.ts";
import { decide } from "./decide.ts";
import { settlePull } from "./item.ts";
import { EMPTY_RECORD, PullRecord, pullRecord } from "./record.ts";

/** A pull request that would merge, were nothing done to it. */
function aSoundPull() {
  const { world, wiring } = aCalmWorld();
  Object.assign(world.settings, { firstKinds: ["plain"], isAllSound: true, behindRate: 0 });
  const pull = Object.assign(open(world, "pull"), { draft: false, author: AUTHORS[0] });
  const settle = async () => {
    const repo = await RepoContext.open({ ...wiring, isWatching: false });
    const settled = await settlePull(repo, pull.number);
    return { ...settled, record: (await pullRecord(wiring, pull.number).load()).value };
  };
  const says = (by, ...commands) => {
    for (const command of commands) {
      world.clock.now += 1_000;
      say(world, pull, by, command);
    }
  };
  return { world, wiring, pull, settle, says };
}

const times = (count, ...commands) => Array(count).fill(commands).flat();

test.each([
  ["a stranger", STRANGER, ["unhold", "hold", "approve"], 121],
  ["the author", AUTHORS[0], ["hold", "unhold"], 241],
])("a flood of commands by %s is bounded, and leaves a maintainer's hold", async (_, by, commands, most) => {
  const { pull, settle, says } = aSoundPull();
  says(MAINTAINER, "hold");
  says(by, ...times(150, ...commands));
  const { record } = await settle();
  expect(record.commands).toHaveLength(most);
  expect([pull.state, holders(record)]).toEqual(["open", ["maintainer"]]);
  expect((await settle()).done).toEqual([]);

  says(MAINTAINER, "unhold");
  await settle();
  expect(pull.state).toBe("merged");
});

test("a maintainer's flood drops no hold, and no dropped unhold is taken again", async () => {
  const { pull, settle, says } = aSoundPull();
  says(MAINTAINER, ...times(150, "hold", "unhold"));
  says(AUTHORS[0], "hold");
  says(MAINTAINER, ...times(150, "hold"));
  const { record } = await settle();
  expect(record.commands).toHaveLength(241);
  expect((await settle()).done).toEqual([]);
  expect([pull.state, holders(record)]).toEqual(["open", ["author", "maintainer"]]);
});

test("a hold that is edited into an old comment counts after a flood", async () => {
  const { world, pull, settle, says } = aSoundPull();
  says(MAINTAINER, "chat");
  const [old] = pull.comments;
  says(AUTHORS[0], "hold");
  says(STRANGER, ...times(150, "unhold"));
  await settle();
  Object.assign(old, { body: "/reeve hold", editedAt: new Date(world.clock.now).toISOString() });
  expect(holders((await settle()).record)).toEqual(["author", "maintainer"]);
});

test("an objection that later ones have pushed out of the record still stands", async () => {
  const { world, pull, settle } = aSoundPull();
  const base = world.tips.develop;
  const trees = Array.from({ length: 22 }, () => changed(world, base.tree, pull.number, "plain", "buggy"));
  for (const tree of trees) {
    world.push(pull, world.commit([base], tree));
    await settle();
  }
  world.push(pull, world.commit([base], trees[0]));
  const { done, record } = await settle();
  expect(record.reviews).toHaveLength(20);
  expect(record.decided.decision).toBe("request-changes");
  expect(done.filter(({ usage }) => usage?.calls).map(({ key }) => key)).not.toContainEqual(
    expect.stringMatching(/^review:/),
  );
});

test("a flushed log changes no decision", async () => {
  const { wiring, pull, settle, says } = aSoundPull();
  // With checks that cannot be read back, only the record says that Reeve's own has been published.
  const { snapshot } = wiring.forge.pulls;
  wiring.forge.pulls.snapshot = async (number) => ({ ...(await snapshot(number)), checks: undefined });
  const before = await settle();
  expect(before.done.map(({ action }) => action)).toContain("set the check to success");

  says(STRANGER, ...times(110, "approve"));
  const { done, record, plan } = await settle();
  expect(record.log.map(({ action }) => action)).not.toContain("set the check to success");
  expect(done.map(({ action }) => action)).not.toContain("set the check to success");
  expect([pull.state, plan.gate, record.attempts]).toEqual([
    "open",
    before.plan.gate,
    before.record.attempts,
  ]);
});

test("a merge that was cut off is remembered after the log is flushed", async () => {
  const { wiring, pull, settle, says } = aSoundPull();
  wiring.forge.merges.merge = () =>
    Promise.reject(new ServiceError({ message: "No answer.", transient: true }));
  await expect(settle()).rejects.toThrow("No answer.");
  says(MAINTAINER, "hold");
  says(STRANGER, ...times(110, "approve"));
  await settle();

  const { snapshot } = wiring.forge.pulls;
  const dequeued = [];
  wiring.forge.pulls.snapshot = async (number) => ({
    ...(await snapshot(number)),
    queue: { isEnabled: true, entry: dequeued.length === 0 ? {} : undefined },
  });
  wiring.forge.merges.dequeue = async (number) => dequeued.push(number) && { done: true };
  expect((await settle()).record.log.filter(({ key }) => key.startsWith("merge:"))).toEqual([]);
  expect(dequeued).toEqual([pull.number]);
});

test("what 0.1.0 kept in the log alone is lifted out of it once", () => {
  const entry = (key, outcome, commit = "a") => ({
    at: "",
    key,
    commit,
    action: "act",
    reason: "Why.",
    outcome,
  });
  const { attempts: _, ...old } = EMPTY_RECORD;
  const log = [
    entry("read:1", "failed"),
    entry("check:1", "done"),
    entry("close:1", "not-sent"),
    entry("merge:1", "begun"),
    { ...entry("merge:2", "failed", "b"), detail: "No right." },
  ];
  const record = PullRecord.parse({ ...old, log });
  expect(record.attempts).toEqual({
    hasReadFailed: true,
    checks: [{ commit: "a", summary: "Why.", isPublished: true }],
    firstWithheld: { action: "close", commit: "a" },
    unansweredMerges: [{ key: "merge:1", commit: "a" }],
    lastMerge: { key: "merge:2", commit: "b", action: "act", reason: "Why.", failure: "No right." },
  });
  expect(PullRecord.parse({ ...record, log: [entry("merge:1", "done")] }).attempts).toEqual(record.attempts);
});

test("failed checks that did not fit hold the merge until a maintainer approves", async () => {
  const { world, wiring, pull, settle, says } = aSoundPull();
  const checkResults = [{ name: "more failed checks than the 1000 that Reeve keeps", hasPassed: false }];
  await pullRecord(wiring, pull.number).amend((record) => ({ ...record, checkResults }));
  await settle();
  world.clock.now += 86_400_000;
  await settle();
  expect(pull.state).toBe("open");
  says(MAINTAINER, "approve");
  await settle();
  expect(pull.state).toBe("merged");
});

test("comments past the 1,000 that the model reads stay unread, and hold the merge", () => {
  const facts = { ...healthy(), commentModel: "test/model" };
  const keys = Array.from({ length: 1_000 }, (_, key) => [key, {}]);
  facts.record.comments = { readings: Object.fromEntries(keys) };
  facts.snapshot.comments.push(aComment("I have some doubts about this one."));
  expect(merges(facts)).toBe(false);
  const { effects, next } = decide(facts);
  expect(effects.map(({ kind }) => kind)).not.toContain("read-comments");
  expect(next).toMatchObject({ move: "maintainer", cure: expect.stringMatching(/at most 1,?000 comments/) });
});

test("two pull requests with one head are not reviewed at once, so the second takes over the objection", async () => {
  const { world, wiring, pull, settle } = aSoundPull();
  const base = world.tips.develop;
  world.push(pull, world.commit([base], changed(world, base.tree, pull.number, "plain", "buggy")));
  const second = Object.assign(open(world, "pull", { sameHeadAs: pull }), { draft: false });
  const settleSecond = async () =>
    settlePull(await RepoContext.open({ ...wiring, isWatching: false }), second.number);
  const main = wiring.models?.main;
  const ask = main?.ask;
  let meanwhile: Promise<unknown> | undefined;
  main.ask = async (request) => {
    main.ask = ask;
    meanwhile = settleSecond().catch((error) => error);
    await meanwhile;
    return main.ask(request);
  };
  await settle();
  expect(await meanwhile).toBeInstanceOf(Busy);
  const { done, plan } = await settleSecond();
  expect(done.filter(({ usage }) => usage?.calls)).toEqual([]);
  expect(plan.reviewState.decision).toBe("request-changes");
  const leases = (await wiring.store.list(LEASES)).entries.map(({ key }) => key);
  expect(leases).toEqual([pull, second].map(({ number }) => LEASES + pullRecord(wiring, number).key));
});
