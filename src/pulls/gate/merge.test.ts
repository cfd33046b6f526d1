import { expect, test } from "vitest";
import {
  aCheck,
  account,
  anEvidence,
  aPull,
  aReview,
  aSnapshot,
  HEAD,
  REEVE,
} from "../../../test/support/pulls.ts";
import { unmet } from "../../domain/condition.ts";
import { marker, VERDICT_CHECK } from "../../domain/own.ts";
import { Policy } from "../../policy/schema.ts";
import { EMPTY_RECORD } from "../record.ts";
import { CONDITION_DESCRIPTIONS } from "./descriptions.ts";
import { mergeGate } from "./merge.ts";
import { objection } from "./objection.ts";

const SMALL = { lines: 10, files: 1, sensitivePaths: [], owned: [] };
const measuring = (measures, facts) => ({ facts: { measures: { ...SMALL, ...measures }, ...facts } });
const signedByTwo = (a, b) =>
  measuring(
    { owned: [{ owners: ["a", "b"], paths: ["x"], approvals: 2 }] },
    { signedOff: new Map(Object.entries({ a, b })) },
  );
const OWNED = { owned: [{ owners: ["lead", "acme/core"], paths: ["a.ts"] }] };

function holds({
  facts = {},
  verdict = {},
  merge = {},
  identity = REEVE,
  pull = {},
  objections = [],
  heldBy = [],
  unapprovedSameHead = [],
  ...snapshot
}) {
  const target = aPull(pull);
  const gate = mergeGate({
    record: EMPTY_RECORD,
    writers: new Set(),
    pull: target,
    snapshot: aSnapshot({ pull: target, ...snapshot }),
    verdict: { decision: "approve", reason: "", head: HEAD, base: target.base, ...verdict },
    policy: Policy.parse({ merge }),
    identity,
    evidence: anEvidence(),
    seenSince: new Date(0),
    now: new Date(0),
    trust: { score: 50, tier: "neutral" },
    measures: SMALL,
    signedOff: new Map(),
    otherMergesToday: 0,
    updating: { move: "author" },
    resolving: { ids: new Set() },
    ...facts,
    objections,
    heldBy,
    outsiders: new Set([account("stranger").id]),
    unapprovedSameHead,
  });
  expect(gate.state === "pass").toBe(unmet(gate).length === 0);
  expect(gate.parts.filter(({ rule }) => !CONDITION_DESCRIPTIONS[rule])).toEqual([]);
  return unmet(gate).map(({ rule, state }) => `${state} ${rule}`);
}

const own = aCheck({ name: VERDICT_CHECK, state: "pending", creator: REEVE.self });
const run = (appId) => aCheck({ kind: "run", appId });

test.each([
  ["an approved, green pull request passes", {}, []],
  ["a verdict for another commit waits", { verdict: { head: "c".repeat(40) } }, ["wait approved"]],
  ["a verdict for another target waits", { verdict: { base: "next" } }, ["wait approved"]],
  ["requested changes block", { verdict: { decision: "request-changes" } }, ["block approved"]],
  ["an unapproved pull request with the same head holds it", { unapprovedSameHead: [8] }, ["wait same-head"]],
  ["a standing comment blocks", { objections: [objection("lint-bot", [], {})] }, ["block lint-bot"]],
  ["a hold blocks", { heldBy: ["maintainer"] }, ["block hold"]],
  ["an author on probation needs a person", { facts: { trust: { tier: "probation" } } }, ["block tier"]],
  ["so does a blocked veteran", { facts: { trust: { tier: "veteran", mark: "blocked" } } }, ["block tier"]],
  ["and too many lines", measuring({ lines: 1_001 }), ["block size"]],
  ["and too many files", measuring({ files: 51 }), ["block size"]],
  [
    "no tier waives a sensitive path",
    measuring({ sensitivePaths: ["release.sh"] }, { trust: { tier: "veteran" } }),
    ["block paths"],
  ],
  ["an owned file waits for an owner", measuring(OWNED), ["wait owners"]],
  ["any one of them will do", measuring(OWNED, { signedOff: new Map([["acme/core", []]]) }), []],
  ["two approvals take two people", signedByTwo(["1"], ["1"]), ["wait owners"]],
  ["from any of the owners", signedByTwo(["1"], ["2"]), []],
  ["an unmeasured change waits", { facts: { measures: undefined } }, ["wait limits"]],
  [
    "a maintainer's approval lifts those limits",
    measuring(
      { ...OWNED, lines: 9_000, sensitivePaths: ["a"] },
      { approvedAt: "2026-03-01T12:00:00Z", trust: { tier: "untrusted" } },
    ),
    [],
  ],
  [
    "but not the daily cap",
    { facts: { approvedAt: "2026-03-01T12:00:00Z", otherMergesToday: 50 } },
    ["wait daily-cap"],
  ],
  ["it waits for the pull request below it", { facts: { below: 6 } }, ["wait stack"]],
  ["one that the queue threw out is blocked", { facts: { wasEjected: true } }, ["block queue"]],
  ["a draft waits", { pull: { draft: true } }, ["wait open"]],
  ["a closed one is blocked", { pull: { state: "closed" } }, ["block open"]],
  ["a red check blocks", { checks: [aCheck({ state: "failed" })] }, ["block ci"]],
  ["a running check waits", { checks: [aCheck({ state: "pending" })] }, ["wait ci"]],
  ["unread checks wait, even with no CI", { checks: undefined, merge: { noCi: true } }, ["wait checks"]],
  ["unread protection waits", { requiredChecks: undefined }, ["wait checks"]],
  ["no checks at all wait", { checks: [] }, ["wait ci"]],
  ["no checks pass where there is no CI", { checks: [], merge: { noCi: true } }, []],
  [
    "a red check blocks even there",
    { checks: [aCheck({ state: "failed" })], merge: { noCi: true } },
    ["block ci"],
  ],
  ["an absent required check waits", { requiredChecks: [{ name: "e2e" }] }, ["wait e2e"]],
  ["so does one that the policy requires", { merge: { requiredChecks: ["e2e"] } }, ["wait e2e"]],
  [
    "another App's run is not the required one",
    { checks: [run("2")], requiredChecks: [{ name: "ci", appId: "1" }] },
    ["wait ci"],
  ],
  ["the named App's run is", { checks: [run("1")], requiredChecks: [{ name: "ci", appId: "1" }] }, []],
  ["a pattern is met by a match", { requiredChecks: [{ name: "c*", pattern: true }] }, []],
  ["a pattern with no match waits", { requiredChecks: [{ name: "c*x", pattern: true }] }, ["wait c*x"]],
  ["its own check is left out", { checks: [aCheck(), own], requiredChecks: [{ name: VERDICT_CHECK }] }, []],
  ["its own check is no CI", { checks: [{ ...own, state: "passed" }] }, ["wait ci"]],
  [
    "a namesake's red check still blocks",
    { checks: [aCheck(), { ...own, state: "failed", creator: account("other") }] },
    [`block ${VERDICT_CHECK}`],
  ],
  [
    "a change request outlasts a comment",
    { reviews: [aReview("changes-requested"), aReview("commented")] },
    ["block maintainer"],
  ],
  [
    "and someone else's approval",
    { reviews: [aReview("changes-requested"), aReview("approved", "other")] },
    ["block maintainer"],
  ],
  ["but not its author's approval", { reviews: [aReview("changes-requested"), aReview("approved")] }, []],
  ["a stranger's does not count", { reviews: [aReview("changes-requested", "stranger")] }, []],
  ["nor a dismissal", { reviews: [aReview("dismissed")] }, []],
  [
    "Reeve's approval does not speak for the token's holder",
    {
      reviews: [
        aReview("changes-requested", "reeve-bot"),
        aReview("approved", "reeve-bot", marker("approval")),
      ],
    },
    ["block reeve-bot"],
  ],
  ["main is not covered by a glob", { pull: { base: "main" }, merge: { branches: ["*"] } }, ["block branch"]],
  ["nor is master", { pull: { base: "master" } }, ["block branch"]],
  ["main passes once named", { pull: { base: "main" }, merge: { branches: ["main"] } }, []],
  ["an unlisted branch is blocked", { merge: { branches: ["release/*"] } }, ["block branch"]],
  ["a conflict blocks", { conflicts: "some" }, ["block conflicts"]],
  ["unknown mergeability waits", { conflicts: "unknown" }, ["wait conflicts"]],
  ["unmet protection waits", { protection: "blocked" }, ["wait protection"]],
  ["unknown protection waits", { protection: "unknown" }, ["wait protection"]],
  ["a branch that must be updated is blocked", { protection: "behind" }, ["block protection"]],
  ["a stacked pull request waits", { stacked: true }, ["wait stack"]],
])("%s", (_name, change, expected) => {
  expect(holds(change)).toEqual(expected);
});
