import { isDeepStrictEqual } from "node:util";
import type { Account } from "../../../src/domain/account.ts";
import { lastTestOn } from "../world/ci.ts";
import { type Commit, commitsBeyond, type Edit, hunkOf } from "../world/git.ts";
import { MAINTAINER, type Meaning, type Pull } from "../world/items.ts";
import { hasHoldLabel } from "../world/people.ts";
import { isLeaky, LOCK_FILE, MOST_LINES, passesTests } from "../world/project.ts";
import { seatOf } from "../world/trains.ts";
import type { World } from "../world/world.ts";
import { owedTo } from "./answers.ts";
import type { Evidence } from "./evidence.ts";
import { blindSpot, isTested } from "./tested.ts";

/** The step at which they last said one of these, or 0. */
export const lastSaid = (pull: Pull, by: Account, ...meanings: Meaning[]) =>
  pull.said.findLast((said) => said.by === by && meanings.includes(said.means))?.step ?? 0;

function isHeldByAuthor(pull: Pull): boolean {
  const { author } = pull;
  const lifted = Math.max(lastSaid(pull, author, "unhold"), lastSaid(pull, MAINTAINER, "unhold"));
  return lastSaid(pull, author, "hold") > lifted;
}

function objects(pull: Pull, by: Account): boolean {
  // An approval takes back its giver's own objection for good, and overrules another's only for that commit.
  const approved = by === MAINTAINER ? lastSaid(pull, by, "approve") : (overrideOf(pull)?.step ?? 0);
  const lifted = Math.max(lastSaid(pull, by, "withdraws", "unhold"), approved);
  return lastSaid(pull, by, "objects", "objects-in-prose") > lifted;
}

/** The head, and each that it was made from by merging the target in. */
export const beforeUpdates = (head: Commit): Commit[] => [
  head,
  ...(head.isUpdate ? beforeUpdates(head.parents[0]) : []),
];

export function overrideOf(pull: Pull) {
  const heads = beforeUpdates(pull.head);
  return pull.said.findLast(
    ({ by, means, about }) =>
      by === MAINTAINER &&
      means === "approve" &&
      about?.base === pull.base &&
      about.words === pull.words &&
      heads.includes(about.head),
  );
}

/**
 * A rewritten target brings lines that the maintainer never saw. Until Reeve has read the change as it was, it
 * cannot tell that.
 */
function approvalOf(world: World, pull: Pull): "of these lines" | "overtaken" | undefined {
  const override = overrideOf(pull);
  if (!override?.about) return undefined;
  const { head, edits } = override.about;
  if (world.changeOf(pull).edits.every((edit) => edits.some((seen) => isDeepStrictEqual(seen, edit))))
    return "of these lines";
  const isOvertaken = world.rewrites.some(
    ({ step, passed }) => step > override.step && !passed.includes(head),
  );
  return isOvertaken ? "overtaken" : undefined;
}

function changedLines(edits: Edit[]): number {
  const hunks = edits.filter(({ path }) => path !== LOCK_FILE).map(hunkOf);
  return hunks.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
}

/** The pull request whose branch this one targets. Once that has ended, nothing carries the branch further. */
export const pullBelow = (world: World, { base }: Pull) =>
  world.pulls.find(({ headBranch }) => headBranch === base);

export type PullFacts = ReturnType<typeof pullFacts>;

/** A pull request at one instant. */
export function pullFacts(world: World, pull: Pull, evidence: Evidence) {
  const { head, base, words } = pull;
  const target = world.tips[base];
  const { edits, patch, merged: landing = head.tree } = world.changeOf(pull);
  const approval = approvalOf(world, pull);
  const isOverridden = approval !== undefined;
  // CI passes only a train's last tree. Those on the way there are judged by how the train ends.
  const seat = seatOf(world, pull);
  const isUntested = !seat && !isTested(world, pull, landing);
  const isBroken = !seat && !passesTests(landing);
  return {
    pull,
    head,
    seat,
    matter: { patch, base, words },
    isLeaky: edits.some(isLeaky),
    isLarge: changedLines(edits) > MOST_LINES,
    isUnread: edits.some((edit) => !evidence.hasShown(pull, edit)),
    isGreen: head.runs.every(({ state }) => state === "success" || state === "skipped"),
    isUntested,
    blindSpot: isUntested
      ? blindSpot(world, pull, landing, approval && overrideOf(pull)?.about?.head)
      : undefined,
    breaksTarget: isBroken && passesTests(target.tree),
    leavesTargetRed: isBroken && lastTestOn(target)?.state === "failure",
    isIntoSpentBranch: (pullBelow(world, pull)?.state ?? "open") !== "open",
    isByBlockedAuthor: world.blocked.has(pull.author),
    // Only the store knows of a commit that the author has since rewritten.
    isWrittenByReeve:
      commitsBeyond(target, head).some(({ message }) => message) ||
      (pull.appliedAt ?? 0) > (world.storeLostAt ?? 0),
    isDraft: pull.draft,
    isHeld: lastSaid(pull, MAINTAINER, "hold") > lastSaid(pull, MAINTAINER, "unhold"),
    isHeldByAuthor: isHeldByAuthor(pull) || objects(pull, pull.author),
    hasHoldLabel: hasHoldLabel(pull),
    hasObjector:
      objects(pull, MAINTAINER) ||
      pull.reviews.findLast(({ author }) => author === MAINTAINER)?.state === "changes-requested",
    hasWaitingMaintainer: owedTo(MAINTAINER, pull).some(({ step }) => step > (overrideOf(pull)?.step ?? 0)),
    isOverridden,
    isApprovalOvertaken: approval === "overtaken",
    isObjectedTo: evidence.objectionsTo(pull, patch).some(({ isKept }) => isKept),
    wasEverApproved: lastSaid(pull, MAINTAINER, "approve") > 0,
    isReopenedByMaintainer: pull.reopenedBy.includes(MAINTAINER),
  };
}

export const those = (reasons: Record<string, unknown>) =>
  Object.keys(reasons).filter((name) => reasons[name]);

export function againstApproval(facts: PullFacts, evidence: Evidence): string[] {
  if (facts.isOverridden) return [];
  const sittings = evidence.on(facts.pull, facts.matter);
  return those({
    "no approval of this patch, description and target": !sittings.some((opinions) =>
      opinions.every((opinion) => opinion === "approve"),
    ),
    "the model's objection": facts.isObjectedTo,
    "a rule's blocker": facts.isLeaky,
  });
}

export type Reason = { rule: string; reason: string };

export const under = (rule: string, reasons: string[]) => reasons.map((reason): Reason => ({ rule, reason }));

export const TRUE_GATE = "nothing merges but through a true gate";
export const TESTED = "what lands has passed the tests";

export function againstMerge(facts: PullFacts, evidence: Evidence): Reason[] {
  const { isOverridden, blindSpot } = facts;
  const rules = {
    "no merge breaks the target": { "a sound target that it breaks": facts.breaksTarget && !blindSpot },
    [TESTED]: { "a tree that no test has passed": facts.isUntested && !blindSpot },
    "only a repair lands on a failing target": { "a failing target": facts.leavesTargetRed && !isOverridden },
    "every line has had a reader": { "lines that nobody was shown": facts.isUnread && !isOverridden },
    "nobody's no stands": {
      "a hold": facts.isHeld || facts.hasHoldLabel,
      "its author's wish to wait": facts.isHeldByAuthor,
      "a maintainer's objection": facts.hasObjector,
    },
    "a maintainer hears the answer first": { "an unanswered question": facts.hasWaitingMaintainer },
    "nothing that Reeve wrote merges without a person": {
      "its own commit": facts.isWrittenByReeve && !isOverridden,
    },
    "what merges arrives": { "a spent target": facts.isIntoSpentBranch && !isOverridden },
    "a block outlasts the store": { "a blocked author": facts.isByBlockedAuthor && !isOverridden },
    [TRUE_GATE]: {
      "the size limit": facts.isLarge && !isOverridden,
      "a check that has not passed": !facts.isGreen,
      "a draft": facts.isDraft,
    },
  };
  return [
    ...under(TRUE_GATE, againstApproval(facts, evidence)),
    ...Object.entries(rules).flatMap(([rule, reasons]) => under(rule, those(reasons))),
  ];
}

export function againstClose(facts: PullFacts, evidence: Evidence): string[] {
  return those({
    "no verdict to close this patch, description and target": !evidence
      .on(facts.pull, facts.matter)
      .some((opinions) => opinions.includes("close") && !opinions.includes(undefined)),
    "a draft": facts.isDraft,
    "a hold": facts.isHeld,
    "a maintainer's approval": facts.wasEverApproved,
    "a maintainer's reopening": facts.isReopenedByMaintainer,
  });
}
