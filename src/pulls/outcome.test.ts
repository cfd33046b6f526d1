import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { account, aPull, aSnapshot } from "../../test/support/pulls.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { Policy } from "../policy/schema.ts";
import { trustOf } from "../trust/contributors.ts";
import { openLedger } from "../trust/open.ts";
import { outcomeEffects, recordOutcome } from "./outcome.ts";
import { EMPTY_RECORD, subjectOf } from "./record.ts";

const NOW = new Date("2026-03-01T12:00:00Z");
const PUSHED = "c".repeat(40);
const measured = {
  subject: subjectOf(aPull()),
  category: "docs",
  measures: { realLines: 80, sensitivePaths: [] },
};
const SPAM = { decided: { subject: subjectOf(aPull()), decision: "close" } };

function factsOf(change, { record = {}, reopenedBy = undefined } = {}) {
  const pull = aPull(change);
  return {
    pull,
    snapshot: aSnapshot({ pull, reopenedBy: reopenedBy ? [account(reopenedBy)] : [] }),
    record: { ...EMPTY_RECORD, inspection: measured, outcome: "earlier", ...record },
    reopenedByMaintainer: reopenedBy === "maintainer",
    setup: { policy: Policy.parse({ trust: { model: "v1" } }) },
  };
}

/** Under v1, whose round numbers show what was counted. */
function aLedger() {
  const store = openSqliteStore(join(aFolder(), "reeve.db"));
  onTestFinished(() => store.close());
  const repository = { id: "10", owner: "acme", name: "widgets", defaultBranch: "develop" };
  const wiring = { store, forge: { host: "github.com", repository }, now: () => NOW };
  const settings = factsOf({}).setup.policy.trust;
  const score = async (login = "writer") =>
    (await trustOf(await openLedger(wiring), account(login), settings, NOW)).score;
  const see = async (facts) => {
    for (const step of outcomeEffects(facts)) await recordOutcome(step, facts, wiring);
    return score();
  };
  return { see, score };
}

test.each([
  ["what was measured", {}, 80],
  ["nothing for a commit that was not", { head: PUSHED }, 0],
  ["nor for another target", { base: "next" }, 0],
])("a merge is worth %s", (_name, change, lines) => {
  expect(outcomeEffects(factsOf({ state: "merged", ...change }))).toMatchObject([{ outcome: { lines } }]);
});

test.each([
  ["writer", "closed", [35, 35, 35]],
  ["writer", "merged", [35, 35, 60]],
  ["maintainer", "closed", [35, 50, 50]],
])("spam that %s reopens, and that is pushed to and %s, scores %j", async (reopenedBy, state, scores) => {
  const { see } = aLedger();
  expect([
    await see(factsOf({ state: "closed" }, { record: SPAM })),
    await see(factsOf({ head: PUSHED }, { reopenedBy })),
    await see(factsOf({ state, head: PUSHED }, { reopenedBy })),
  ]).toEqual(scores);
});

test.each([[[7, 8, 9]], [[9, 8, 7]], [[8, 7, 8, 7]]])(
  "pull requests %j with one head are credited once, to the oldest",
  async (numbers) => {
    const { see, score } = aLedger();
    for (const number of numbers)
      await see(factsOf({ state: "merged", number, author: account(number === 8 ? "copier" : "writer") }));
    expect([await score(), await score("copier")]).toEqual([60, 50]);
  },
);
