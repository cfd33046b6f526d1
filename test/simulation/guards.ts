/** A guard of the product: its expression, what stands there without it, and the breach that must follow. */
export type Guard = { file: string; text: string; instead: string; breach: RegExp };

export const GUARDS: Record<string, Guard> = {
  "expected-head": {
    file: "src/reconcile/pull/send.ts",
    text: "{ head, base: pull.base, method }",
    instead: "{ base: pull.base, method }",
    breach: /^only the commit that was looked at merges/,
  },
  "last-look": {
    file: "src/reconcile/loop.ts",
    text: 'task.weight === "final" && !this.#isFresh',
    instead: "false",
    breach: /against the policy/,
  },
  "verdict-target": {
    file: "src/reconcile/pull/reviews.ts",
    text: "[subject.description, subject.base, setup.reviewId]",
    instead: "[subject.description, setup.reviewId]",
    breach: /^nothing merges.*no approval of this patch, description and target/,
  },
  "doubled-replies": {
    file: "src/reconcile/issue/decide.ts",
    text: "Array.from(surplus, removal)",
    instead: "[]",
    breach: /^no doubled reply.*reply to=/,
  },
  "budget-reservation": {
    file: "src/reconcile/budget/ledger.ts",
    text: "{ [key]: entry, ...day.entries }",
    instead: "day.entries",
    breach: /^no budget is passed: (calls|dollars)/,
  },
  "trust-key": {
    file: "src/trust/history.ts",
    text: "({ number }) => number",
    instead: "(entry) => entry",
    breach: /^no trust entry happens twice/,
  },
};
