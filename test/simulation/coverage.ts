import type { Counts } from "./journal.ts";
import { FAULTS } from "./link.ts";
import { MODEL_FAULTS } from "./model.ts";
import { MISHAPS } from "./world/ci.ts";
import { ACTS } from "./world/people.ts";
import { KINDS } from "./world/project.ts";

const EXPECTED = [
  "merge",
  "merge after an update",
  "merge after a lost store",
  "an item skipped as busy",
  "ci: the tests are filtered by path",
  "merge stopped by the expected head",
  "close: pull request",
  "close: not-planned",
  "close: completed",
  "reply",
  "reply to a second person",
  "comment",
  "line comments",
  "answer in a thread",
  "the last answer of an exchange",
  "suggestion applied",
  "approving review",
  "trust entry",
  "double removed from a pull request",
  "double removed from an issue",
  "a write stopped by a lost lease",
  "budget: calls used up",
  "budget: dollars half spent",
  ...[
    ...FAULTS,
    "expired lease",
    "a lost store",
    "delivery lost",
    "delivery doubled",
    "delivery reordered",
  ].map((fault) => `fault: ${fault}`),
  ...["landed whole", "cut short", "another tree", "a culprit", "an approved fork", "flaky", "silent"].map(
    (kind) => `train: ${kind}`,
  ),
  ...Object.keys(MISHAPS).map((mishap) => `ci: ${mishap}`),
  ...KINDS.map((kind) => `change: ${kind}`),
  ...MODEL_FAULTS.map((fault) => `model: ${fault}`),
  ...[...ACTS, "an automatic answer"].map((act) => `act: ${act}`),
];

/** A run in which one of these never happened has shown nothing about it. */
export const neverSeen = (counts: Counts) => EXPECTED.filter((kind) => !counts[kind]);
