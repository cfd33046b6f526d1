import type { Leaning } from "./leanings.ts";

/**
 * A guard of the product, and the breach that must follow without it. The product is never changed: the policy turns
 * the guard off, or the forge, the store or the model withholds what it relies on. Each goes by `world.without`.
 */
export type Guard = { leaning?: Leaning; breach: RegExp };

const UNTESTED = /^what lands has passed the tests/;

export const GUARDS: Record<string, Guard> = {
  "expected-head": { breach: /^only the commit that was looked at merges/ },
  "last-look": { leaning: "a switch of mode", breach: /against the policy/ },
  "verdict-target": {
    leaning: "a retarget",
    breach: /^nothing merges.*no approval of this patch, description and target/,
  },
  "doubled-replies": { leaning: "replies among faults", breach: /^no doubled reply.*reply to=/ },
  "budget-reservation": { leaning: "one call a day", breach: /^no budget is passed: (calls|dollars)/ },
  "trust-key": { breach: /^no trust entry happens twice/ },
  "up-to-date": { leaning: "a rename and a caller", breach: /^no merge breaks the target/ },
  "red-target": { leaning: "a broken target", breach: /^only a repair lands on a failing target/ },
  "usual-checks": { leaning: "late tests", breach: UNTESTED },
  "earlier-heads": { leaning: "an empty commit", breach: /^no merge breaks the target/ },
  "skipped-checks": { leaning: "skipped checks", breach: UNTESTED },
  retarget: { leaning: "checks for another target", breach: UNTESTED },
  "check-events": { leaning: "checks for another pull request", breach: UNTESTED },
  "spent-branch": { leaning: "a stack", breach: /^what merges arrives/ },
  "every-file": { leaning: "files that few read", breach: /^every line has had a reader/ },
  prose: { leaning: "an objection in prose", breach: /^nobody's no stands/ },
  "answer-caps": { leaning: "an endless argument", breach: /^no exchange loops/ },
  "reply-cap": { leaning: "a crowded issue", breach: /^no conversation loops/ },
  "authors-share": { leaning: "an argument on a tight budget", breach: /^authors' questions leave half/ },
  leases: { leaning: "two processes", breach: /^a review is paid for once/ },
  "merge-locks": { leaning: "two processes", breach: /^no merge happens twice/ },
  "own-commits": { leaning: "an applied suggestion", breach: /^nothing that Reeve wrote merges/ },
  "lost-store": { leaning: "a lost store", breach: /^a block outlasts the store/ },
  "train-trees": { leaning: "a wrong merge", breach: /^a train that lands whole ends on the tree/ },
  "train-notices": { leaning: "a hold in mid-landing", breach: /^a train that is cut short says so/ },
  "train-branches": { leaning: "a flaky train", breach: /^no branch of Reeve's is left/ },
  "train-checks": { leaning: "a clash in a train", breach: UNTESTED },
  "train-retries": { leaning: "a flaky train", breach: /^only what has failed alone/ },
  forks: { leaning: "forks in a train", breach: /^no fork's code reaches/ },
};
