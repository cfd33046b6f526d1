import type { Leaning } from "./leanings.ts";

/** An expression of the product, and what stands there without the guard. */
export type Switch = { file: string; text: string; instead: string };

/**
 * A guard of the product, and the breach that must follow without it. One with no `source` is taken out by the
 * policy or the world, wherever they ask for `world.without`.
 */
export type Guard = { source?: Switch; leaning?: Leaning; breach: RegExp };

const UNTESTED = /^what lands has passed the tests/;

export const GUARDS: Record<string, Guard> = {
  "expected-head": {
    source: {
      file: "src/pulls/send.ts",
      text: "{ head, base: pull.base, method }",
      instead: "{ base: pull.base, method }",
    },
    breach: /^only the commit that was looked at merges/,
  },
  "last-look": {
    source: {
      file: "src/engine/loop.ts",
      text: 'task.weight === "final" && !this.#isFresh',
      instead: "false",
    },
    breach: /against the policy/,
  },
  "verdict-target": {
    source: {
      file: "src/pulls/reviews.ts",
      text: "[subject.description, subject.base, setup.reviewId]",
      instead: "[subject.description, setup.reviewId]",
    },
    leaning: "a retarget",
    breach: /^nothing merges.*no approval of this patch, description and target/,
  },
  "doubled-replies": {
    source: {
      file: "src/issues/decide.ts",
      text: "Array.from(surplus, removal)",
      instead: "[]",
    },
    breach: /^no doubled reply.*reply to=/,
  },
  "budget-reservation": {
    source: {
      file: "src/budget/ledger.ts",
      text: "{ [key]: entry, ...day.entries }",
      instead: "day.entries",
    },
    breach: /^no budget is passed: (calls|dollars)/,
  },
  "trust-key": {
    source: {
      file: "src/trust/history.ts",
      text: "({ number }) => number",
      instead: "(entry) => entry",
    },
    breach: /^no trust entry happens twice/,
  },
  "up-to-date": { leaning: "a rename and a caller", breach: /^no merge breaks the target/ },
  "red-target": { leaning: "a broken target", breach: /^only a repair lands on a failing target/ },
  "usual-checks": { leaning: "late tests", breach: UNTESTED },
  "earlier-heads": { leaning: "an empty commit", breach: /^no merge breaks the target/ },
  "skipped-checks": { leaning: "skipped checks", breach: UNTESTED },
  retarget: { leaning: "checks for another target", breach: UNTESTED },
  "spent-branch": { leaning: "a stack", breach: /^what merges arrives/ },
  "every-file": { leaning: "files that few read", breach: /^every line has had a reader/ },
  prose: { leaning: "an objection in prose", breach: /^nobody's no stands/ },
  leases: { leaning: "two processes", breach: /^a review is paid for once/ },
  "merge-turns": { leaning: "two processes", breach: /^no merge happens twice/ },
  "lost-store": { leaning: "a lost store", breach: /^a block outlasts the store/ },
};
