import { expect, test } from "vitest";
import { Policy } from "../../policy/schema.ts";
import { jobKey } from "../gate/ci.ts";
import { decide } from "./decide.ts";
import { nextToLand, placeOf } from "./place.ts";

const NOW = new Date("2026-03-02T12:00:00Z");
const check = (name, state, detail = state) => ({ name, state, detail, kind: "status", summary: "" });
const expected = ["test", "lint"].map((name) => ({ name, key: jobKey(check(name, "passed")) }));
const GREEN = [check("test (push)", "passed"), check("lint (push)", "passed")];
const RED = [check("test (push)", "failed")];
const car = (number) => ({ number, head: `head${number}` });
const ticket = (number) => ({ ...car(number), at: 0, travelsAlone: false });
const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

/** Two pull requests on a train that CI has just been given. */
function facts({ train = {}, line = {}, ...rest } = {}, numbers = [1, 2]) {
  return {
    policy: Policy.parse({ mode: "autonomous", merge: { train: {} } }),
    identity: { self: { id: "1" } },
    now: NOW,
    hasTrains: true,
    open: new Map(numbers.map((number) => [number, { ...car(number), url: "https://forge.test/pull" }])),
    tip: { commit: "tip", tree: "base" },
    mergesLeft: 50,
    hasBranch: true,
    checks: [],
    targetChecks: [],
    line: {
      target: "main",
      tickets: numbers.map(ticket),
      aside: [],
      train: train && {
        branch: "reeve/train-0123456789ab",
        base: { commit: "tip", tree: "base" },
        cars: numbers.map(car),
        expected,
        required: [],
        built: { commit: "built", trees: ["first", "second"] },
        since: NOW.getTime(),
        ...train,
      },
      ...line,
    },
    ...rest,
  };
}

const skipped = [jobKey(check("e2e", "passed"))];
const late = { since: 0 };
const midway = { train: { landed: 1 }, checks: GREEN, tip: { commit: "next", tree: "first" } };

test.each([
  ["every expected check passed", { checks: GREEN }, "land #1, #2"],
  ["silence", {}, "wait"],
  ["a job that a member skipped is yet to report", { train: { skipped }, checks: GREEN }, "wait"],
  [
    "it was skipped here too",
    { train: { skipped }, checks: [...GREEN, check("e2e", "passed", "skipped")] },
    "land #1, #2",
  ],
  [
    "it has not come in time",
    { train: { skipped, since: NOW.getTime() - 600_000 }, checks: GREEN },
    "land #1, #2",
  ],
  ["only one of them reported", { checks: [GREEN[0]] }, "wait"],
  ["one was skipped", { checks: [GREEN[0], check("lint", "passed", "skipped")] }, "wait"],
  ["one was cancelled", { checks: [GREEN[0], check("lint", "failed", "cancelled")] }, "wait"],
  ["another is still running", { checks: [...GREEN, check("e2e", "pending")] }, "wait"],
  [
    "nothing is expected, and only paperwork passed",
    { train: { expected: [] }, checks: [check("dco", "passed")] },
    "wait",
  ],
  ["paperwork fails on the merge commits", { checks: [...GREEN, check("dco", "failed")] }, "land #1, #2"],
  ["a check failed", { checks: RED }, "split the train"],
  ["it fails on the target too", { checks: RED, targetChecks: RED }, "wait for the target"],
  ["the target moved", { checks: GREEN, tip: { commit: "other", tree: "other" } }, "stop the train"],
  ["a member gave up its ticket", { checks: GREEN, line: { tickets: [ticket(1)] } }, "stop the train"],
  ["its branch is gone", { hasBranch: false }, "stop the train"],
  ["a merge is still under way", { ...midway, isMerging: true, tip: { tree: "other" } }, "wait"],
  ["a crash came before the build", { train: { built: undefined } }, "build"],
  ["a merge gave the tested tree", { ...midway, merged: { tree: "second" } }, "compare the tree after #2"],
  [
    "Reeve's merge gave another",
    { ...midway, merged: { tree: "x", isByReeve: true } },
    "stop merging into main",
  ],
  ["a person's merge gave another", { ...midway, merged: { tree: "x", isByReeve: false } }, "stop the train"],
  ["a halt stands", { train: null, line: { halt: { number: 9, at: 0 } } }, "wait"],
  ["the day's cap is reached", { train: null, mergesLeft: 0 }, "wait"],
  [
    "a freeze has begun",
    {
      train: null,
      policy: Policy.parse({ merge: { train: {}, freeze: [{ days: ["mon"], timeZone: "UTC" }] } }),
    },
    "wait",
  ],
  ["nothing holds a new train", { train: null }, "depart"],
])("%s", (_name, change, outcome) => {
  const move = decide(facts(change));
  expect(move.action ?? move.kind).toBe(outcome);
});

test("half an answer times out, and names what is missing", () => {
  expect(decide(facts({ train: late, checks: [GREEN[0]] }))).toHaveProperty(
    "line",
    expect.objectContaining({
      train: undefined,
      closed: expect.objectContaining({ why: expect.stringContaining("no result from lint") }),
    }),
  );
});

test.each([
  ["has passed that check", { targetChecks: GREEN }, {}, false],
  ["is what the last train passed", {}, { passedTree: "base" }, false],
  ["has no result", {}, {}, true],
])("the author hears of any doubt where the target %s", (_name, seen, known, isInDoubt) => {
  const line = { ...known, suspects: { cars: [car(1)], failures: 1 } };
  const move = decide(facts({ ...seen, checks: RED, line }, [1]));
  expect(move.action).toBe("take #1 off the train");
  expect(JSON.stringify(move).includes("the cause may be there")).toBe(isInDoubt);
});

test("a target that moves during a landing is said to be untested", () => {
  expect(decide(facts({ ...midway, tip: { commit: "other", tree: "other" } }))).toHaveProperty(
    "line.notice",
    {
      topic: expect.any(String),
      number: 1,
      text: expect.stringContaining("only together with #2, so `main` is untested"),
    },
  );
});

test.each([
  ["the next car, on the tested tree", 1, car(2), "first", "pass"],
  ["on another tree", 1, car(2), "base", "wait"],
  ["with another head", 1, { ...car(2), head: "pushed" }, "first", "wait"],
  ["out of order", 0, car(2), "base", "wait"],
  ["before CI has passed", undefined, car(1), "base", "wait"],
])("the gate for %s", (_name, landed, passenger, tree, state) => {
  expect(placeOf(facts({ train: { landed } }).line, passenger, tree).state).toBe(state);
});

/** Plays the forge and CI for twenty pull requests. A tree is the list of what it holds. */
function play(fails: (holds: number[], run: number) => boolean) {
  const world = facts({ train: null }, upTo(20));
  let [line, runs, checks, merged] = [{ ...world.line, train: undefined }, 0, [], undefined];
  const landed = [];
  for (;;) {
    const tip = { commit: `at ${landed}`, tree: `${landed}` };
    const move = decide({ ...world, line, tip, checks, merged });
    const next = nextToLand(line)?.car.number;
    merged = undefined;
    if (move.kind === "note") line = move.line;
    else if (move.kind === "tell") line = { ...line, notice: undefined };
    else if (move.kind === "depart") {
      const numbers = move.cars.map(({ number }) => number);
      const trees = numbers.map((_, index) => `${[...landed, ...numbers.slice(0, index + 1)]}`);
      line = { ...line, train: { ...facts().line.train, ...move, built: { commit: "built", trees } } };
      checks = fails([...landed, ...numbers], ++runs) ? RED : GREEN;
    } else if (next) {
      landed.push(next);
      world.open.delete(next);
      merged = { tree: `${landed}`, isByReeve: true };
    } else return { runs, landed: landed.length, blamed: line.aside.map(({ number }) => number) };
  }
}

test("twenty good ones take four runs", () => {
  expect(play(() => false)).toEqual({ runs: 4, landed: 20, blamed: [] });
});

test.each(upTo(20))("with number %i bad, at most ten runs find it", (bad) => {
  const { runs, ...rest } = play((holds) => holds.includes(bad));
  expect(rest).toEqual({ landed: 19, blamed: [bad] });
  expect(runs).toBeLessThanOrEqual(10);
});

test.each(upTo(8))("a flake in run %i blames only the later of a clashing pair", (flaky) => {
  const fails = (holds, run) => run === flaky || (holds.includes(2) && holds.includes(9));
  expect(play(fails)).toMatchObject({ landed: 19, blamed: [9] });
});

test("one that was left for a conflict needs a new ticket once the target has moved", () => {
  const line = { aside: [{ ...car(2), why: "conflict", ahead: [1], tip: "earlier" }] };
  expect(decide(facts({ train: null, line }))).toMatchObject({ line: { tickets: [ticket(1)], aside: [] } });
});

test("far back in line, a place stays the same as trains leave", () => {
  const lineOf = (numbers) => facts({ train: null }, numbers).line;
  expect(placeOf(lineOf(upTo(30)), car(10)).why).toContain("number 10 in line");
  expect(placeOf(lineOf(upTo(30)), car(30))).toEqual(placeOf(lineOf(upTo(30).slice(5)), car(30)));
});
